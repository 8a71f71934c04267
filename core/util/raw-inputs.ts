// Collects the paths and command lines that an adapter normalises while it reads one record, so that the redactors can
// see them as they were written. Adapters are synchronous, so one list serves a whole thread.

let collected: string[] | undefined;

export const noteRawInput = (text: string, cwd = ''): void => void collected?.push(text, cwd);

export function collectRawInputs<Result>(into: string[] | undefined, work: () => Result): Result {
  const outer = collected;
  collected = into;
  try {
    return work();
  } finally {
    collected = outer;
  }
}
