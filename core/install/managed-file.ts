// Plans a file that is wholly sri's, for an agent that loads every file in a folder.
import { type ChannelSetup, type InstallPlan, MANAGED_MARKER } from '../plugin/installer.js';
import { UserError } from '../util/errors.js';
import { readExactly } from './write.js';

/** The first line of a script that sri writes. */
export const MANAGED_HEADER = `// ${MANAGED_MARKER}: written by \`sri install\` and removed by \`sri uninstall\`. Changes to this file are overwritten.`;

/** Someone's own script may well mention the sender, so the marker counts only as the file's opening. */
const hasHeader = (content: string): boolean => content.trimStart().startsWith(`// ${MANAGED_MARKER}:`);

/** A file of the same name that sri did not write is never replaced or removed. Writes nothing. */
export class ManagedFile {
  readonly #path: string;
  readonly #summary: string;
  readonly #before: string | undefined;
  readonly #isOurs: boolean;

  /** `isOurs` tells sri's file from another's. By default, sri's starts with `MANAGED_HEADER`. */
  constructor(path: string, summary: string, isOurs = hasHeader) {
    this.#path = path;
    this.#summary = summary;
    this.#before = readExactly(path);
    this.#isOurs = this.#before !== undefined && isOurs(this.#before);
  }

  /** `note` is shown if the file changes. */
  install(content: string, note: string): InstallPlan {
    const [foreign] = this.#foreign();
    if (foreign) throw new UserError(foreign.problem, foreign.fix);
    return this.#plan(content, this.#before === content ? [] : [note]);
  }

  uninstall(): InstallPlan {
    return this.#isOurs ? this.#plan(undefined, []) : { changes: [], notes: [] };
  }

  inspect(content: string): ChannelSetup {
    const outdated = { problem: `${this.#path} is out of date, or was edited.`, fix: 'Run `sri install`.' };
    const problems = this.#isOurs && this.#before !== content ? [outdated] : this.#foreign();
    return { channel: 'hook', configured: this.#isOurs, problems };
  }

  #plan(after: string | undefined, notes: string[]): InstallPlan {
    return { changes: [{ path: this.#path, before: this.#before, after, summary: this.#summary }], notes };
  }

  #foreign(): ChannelSetup['problems'] {
    if (this.#before === undefined || this.#isOurs) return [];
    return [{ problem: `${this.#path} was not written by sri.`, fix: 'Rename that file, then run `sri install`.' }];
  }
}
