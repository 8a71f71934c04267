// The contract of a redactor, which hides text or excludes folders before anything is stored.
/** Runs after the allow-list, on all that is left. If it throws, nothing of the record is kept. */
export interface Redactor {
  /**
   * Rewrites one string: a path, a name, a flag or a description. Must be pure. It is also shown command lines and paths as
   * they were written, and the words that it takes out of those are masked in whatever is kept of them.
   */
  redact?(text: string): string;
  /** Whether nothing may be kept of the sessions and skills in this folder. */
  excludes?(folder: string): boolean;
}
