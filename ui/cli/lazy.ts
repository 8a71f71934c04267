// Delays loading a command's code until the command runs, which keeps start-up fast.
import type { Command } from 'commander';

/** Calls a module's export with the command's arguments, then its options merged with the global ones. */
export function lazy<Module, Name extends keyof Module>(
  load: () => Promise<Module>,
  name: Name,
): (this: Command) => Promise<void> {
  return async function (this: Command): Promise<void> {
    const action = (await load())[name] as (...args: unknown[]) => unknown;
    await action(...(this.processedArgs as unknown[]), this.optsWithGlobals());
  };
}
