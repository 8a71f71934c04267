// Ties each `skill_line` of a file to the text that it was written for, so that it can follow its line through edits.
import { stableId } from '../../model/ids.js';
import type { CompiledFile, LineAnchor } from '../../model/stated-file.js';
import { lineWithHash } from '../stated/follow-lines.js';
import { lineHashOf, summariesIn } from '../stated/line-words.js';
import type { YamlLocation } from './location.js';

interface Placed {
  skill_line?: number;
  line_hash?: string;
}

export class Anchors {
  /** The `line_words` of the versions that the anchors refer to. */
  readonly bases: string[] = [];
  readonly #present: string;
  readonly #previous: CompiledFile | undefined;

  constructor(present: string, previous: CompiledFile | undefined) {
    this.#present = present;
    this.#previous = previous;
  }

  of(item: string | Placed, location: YamlLocation): { digest: string; anchor?: LineAnchor } {
    const digest = stableId(JSON.stringify(item));
    const anchor = typeof item === 'string' ? undefined : (this.#kept(digest) ?? this.#new(item, location));
    return { digest, ...(anchor && { anchor }) };
  }

  #kept(digest: string): LineAnchor | undefined {
    const { entries = [], ignored = [], line_words = [] } = this.#previous ?? {};
    const anchor = [...entries, ...ignored].find((each) => each.digest === digest)?.anchor;
    const base = line_words[anchor?.base ?? -1];
    return anchor && base !== undefined ? { ...anchor, base: this.#indexOf(base) } : undefined;
  }

  #new({ skill_line, line_hash }: Placed, location: YamlLocation): LineAnchor | undefined {
    if (skill_line === undefined)
      return line_hash === undefined ? undefined : location.at('line_hash').error('`line_hash` needs a `skill_line`.');
    if (line_hash !== undefined) {
      const line = lineWithHash({ line: skill_line, line_hash }, this.#present);
      return line ? { line, line_hash, base: this.#indexOf(this.#present) } : { line: skill_line, line_hash };
    }
    const lines = summariesIn(this.#present);
    const summary = lines[skill_line - 1];
    if (summary !== undefined)
      return { line: skill_line, line_hash: lineHashOf(summary), base: this.#indexOf(this.#present) };
    return location
      .at('skill_line')
      .error(`SKILL.md ends at line ${lines.length}. Give the line that this entry stands for.`);
  }

  #indexOf(base: string): number {
    if (!this.bases.includes(base)) this.bases.push(base);
    return this.bases.indexOf(base);
  }
}
