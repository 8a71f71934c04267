// The error classes, and helpers that put system errors in plain words.
/** An error that the user can fix. Shown without a stack trace, and followed by the next step. */
export class UserError extends Error {
  readonly nextStep: string | undefined;

  constructor(message: string, nextStep?: string) {
    super(message);
    this.name = 'UserError';
    this.nextStep = nextStep;
  }
}

export class NotFound extends UserError {}

const REJECTION = Symbol.for('sri.rejection');

/**
 * Thrown by an adapter to refuse one record. The message is shown, so it names a field and never a value.
 *
 * @example
 * if (!text(record.session)) throw new Rejection('"session" is missing');
 */
export class Rejection extends Error {
  constructor(message?: string) {
    super(message);
    Object.defineProperty(this, REJECTION, { value: true });
  }
}

/** Unlike `instanceof`, it knows the rejections of a plugin that imports another copy of this package. */
export const isRejection = (error: unknown): error is Rejection => error instanceof Error && REJECTION in error;

/** Names the redactor, and quotes nothing of what it was given. */
export class RedactorFailure extends Error {}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The code of a Node.js error, such as `ENOENT`. */
export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

const FILE_ERRORS: Record<string, string> = {
  ENOENT: 'no such file or folder',
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  EISDIR: 'it is a folder',
  ENOTDIR: 'a part of the path is not a folder',
  ELOOP: 'a loop of links',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EROFS: 'the file system is read-only',
};

/** The cause of a failed file operation in plain words, without the path, which the caller names. */
export const causeOf = (error: unknown): string => FILE_ERRORS[codeOf(error) ?? ''] ?? messageOf(error);

/** Turns a full or read-only disk, or a lack of permission, as Node or DuckDB reports it, into a `UserError`. */
export function diskError(error: unknown): UserError | undefined {
  if (error instanceof UserError) return undefined;
  const message = messageOf(error);
  const file = (error as NodeJS.ErrnoException | undefined)?.path ?? /file "([^"]+)"/.exec(message)?.[1] ?? 'a file';
  if (/no space left on device|disk quota exceeded/i.test(message))
    return new UserError(`Cannot write ${file}: the disk is full.`, 'Free some space. What was stored before is safe.');
  if (/^(?:EACCES|EPERM): |^listen EACCES|^IO Error.*permission denied/i.test(message))
    return new UserError(
      `Cannot use ${file}: permission denied.`,
      "Check its owner and mode. If sri's own folder is read-only, make it writable, or set SRI_HOME to another folder.",
    );
  if (!/read-only file system/i.test(message)) return undefined;
  return new UserError(
    `Cannot write ${file}: the file system is read-only.`,
    'Make it writable, or set SRI_HOME to another folder.',
  );
}
