// The contract by which `sri skills draft` puts one question to the model of an agent that the user already has.

/** How a program ended, and what it printed. */
export interface ProgramResult {
  code: number;
  stdout: string;
  stderr: string;
}

/** Runs the agent's program in an empty folder, with `input` on its standard input. */
export type RunProgram = (args: readonly string[], input?: string) => Promise<ProgramResult>;

/** `refused`: the model declined. `cut_off`: its answer reached a limit. `failed`: anything else, told by `reason`. */
export type ModelReply = { text: string } | { failure: 'refused' | 'cut_off' } | { failure: 'failed'; reason: string };

export const FAILURE_WORDS = {
  refused: 'the model refused to answer',
  cut_off: "the model's answer was cut off at its limit on output",
};

/** How to ask an agent's model without a session. */
export interface Headless {
  /** Its name on the PATH. */
  program: string;
  /** What the agent adds to the request, and cannot be told to leave out. */
  alsoSends: string;
  /** Must give the model no tool that works, and leave nothing in the user's history. */
  ask(prompt: string, run: RunProgram, model?: string): Promise<ModelReply>;
}
