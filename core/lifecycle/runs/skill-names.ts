// Gives a skill one name, whether it was asked for by that name, without its plugin's prefix, or by its frontmatter name.
import type { Provider } from '../../model/facts.js';
import type { SkillSnapshot } from '../../model/skill.js';
import type { EngineInput } from '../../plugin/engine.js';
import { type Checkout, inMainCheckout } from '../../util/checkouts.js';
import { groupBy, unique } from '../../util/lists.js';
import { baseName, folderOf, isWithin } from '../../util/paths.js';
import { type OrderedEvent, ofType } from '../session/order.js';
import { spanOf } from '../session/spans.js';
import type { Turn, Turns } from '../session/turns.js';
import { type Signal, isCalled } from './load-signals.js';

export const pluginOf = (name: string): string | undefined => /^([^:]+):/.exec(name)?.[1];

export const isFrom = (events: readonly OrderedEvent[], provider: Provider): boolean =>
  events.some(({ fact }) => 'provider' in fact && fact.provider === provider);

export const tagsIn = (turn: Turn): string[] =>
  unique(ofType(turn.events, 'model.responded').flatMap(({ fact }) => fact.skill ?? []));

const theOnly = (names: readonly string[]): string | undefined => (unique(names).length === 1 ? names[0] : undefined);

/** A project's or a user's own skills, as in `.agents/skills`. */
const IN_AGENT_FOLDER = /(^|\/)\.[\w-]+\/skills\/[^/]+$/;

/** A misplaced file takes no name, and a folder that only a session names has whatever name that session asked for. */
const hasName = ({ state, unlisted, digest }: SkillSnapshot): boolean =>
  digest !== null && !(unlisted && state === 'removed');

export class SkillNames {
  readonly #input: EngineInput;
  readonly #installed: readonly SkillSnapshot[];
  readonly #offers: { begins: number; names: string[] }[];

  constructor(
    input: EngineInput,
    events: readonly OrderedEvent[],
    turns: Turns,
    { project, checkouts }: { project: string | null; checkouts: readonly Checkout[] },
  ) {
    const places = project === null ? undefined : [project, inMainCheckout(project, checkouts)];
    this.#input = input;
    this.#installed = input.skills.sightings
      .filter(hasName)
      .filter(({ project: owner }) => owner === null || (places?.some((place) => isWithin(place, owner)) ?? true));
    this.#offers = ofType(events, 'skills.offered').map((event) => ({
      begins: turns.of(event).begins,
      names: event.fact.skills.map(({ name }) => name),
    }));
  }

  isInstalled(name: string): boolean {
    return this.#installed.some((each) => each.name === name);
  }

  /** The signals, each under its skill's full name. A trace's names are kept, as its skills may be anyone's. */
  resolve(signals: readonly Signal[]): Signal[] {
    return [...groupBy(signals, ({ turn }) => turn)].flatMap(([turn, own]) => {
      const offered = this.#offers.flatMap(({ begins, names }) => (begins <= turn.begins ? names : []));
      const spoken = [...offered, ...tagsIn(turn)];
      const located = own.flatMap((signal) => {
        const { skill, dir } = signal;
        if (skill === undefined || dir === undefined) return [];
        const beside = own.flatMap((other) => (other.dir === dir && other.skill !== skill && other.skill) || []);
        return { signal, skill, full: this.#byFolder(skill, dir, signal, [...spoken, ...beside]) };
      });
      return own.map((signal) => {
        const { skill, events } = signal;
        if (skill === undefined || events.some(spanOf)) return signal;
        // Another channel's report of the same load, or a second load, may lack the folder.
        const same =
          located.find((each) => each.signal === signal) ??
          located.find((each) => skill === each.skill || skill === `${pluginOf(each.full)}:${each.skill}`);
        return { ...signal, skill: same?.full ?? this.#byName(skill, own, offered, spoken) };
      });
    });
  }

  #answersTo({ name, digest }: SkillSnapshot, asked: string): boolean {
    const [alias, plugin] = [this.#input.skills.versions.get(digest ?? '')?.name, pluginOf(name)];
    return !!alias && (asked === alias || (plugin !== undefined && asked === `${plugin}:${alias}`));
  }

  #byFolder(asked: string, dir: string, { mode }: Signal, spoken: readonly string[]): string {
    const known = this.#input.skills.sightings.findLast((each) => each.path === dir && hasName(each));
    if (known?.scope === 'plugin' && pluginOf(known.name)) {
      if ((pluginOf(asked) ?? pluginOf(known.name)) === pluginOf(known.name)) return known.name;
    } else if (known) return this.#answersTo(known, asked) && !spoken.includes(asked) ? known.name : asked;

    const short = baseName(folderOf(dir)) === 'skills' ? baseName(dir) : (asked.split(':').at(-1) as string);
    const fitting = spoken.filter(
      (name) => name.endsWith(`:${short}`) && (pluginOf(asked) ?? pluginOf(name)) === pluginOf(name),
    );
    const named = fitting.find((name) => dir.includes(`/${pluginOf(name)}/`));
    const plugin = this.#input.traits.pluginInFolder?.(dir);
    if (plugin !== undefined) return named ?? `${pluginOf(asked) ?? plugin}:${short}`;
    if (spoken.includes(asked) || IN_AGENT_FOLDER.test(dir)) return asked;
    // A skill that only the user may run is not offered, so a typed name may be exact although it is not listed.
    return named ?? (mode === 'user' ? undefined : theOnly(fitting)) ?? asked;
  }

  /** A name stands for another only if no skill has it exactly, and just one answers to it. */
  #byName(asked: string, inTurn: readonly Signal[], offered: readonly string[], spoken: readonly string[]): string {
    const alike = inTurn.filter(({ skill }) => skill === asked);
    const events = alike.flatMap((signal) => signal.events);
    const isExact = spoken.includes(asked) || this.isInstalled(asked) || isFrom(events, 'maybe_builtin');
    if (isExact || alike.some(({ mode, events: own }) => mode === 'user' && isFrom(own, 'other'))) return asked;
    // Text that came from no folder is a command file's, which the catalog does not list.
    if (alike.some(({ copy }) => copy)) return asked;
    const isOwn = isFrom(events, 'other');
    const reported = inTurn.flatMap(({ skill, events: own }) => (isFrom(own, 'plugin') && skill) || []);
    const longer = [...offered, ...reported].filter((name) => !isOwn && name !== asked && isCalled(name, asked));
    const installed = (name: string): string[] =>
      this.#installed
        .filter((each) => !isOwn || each.scope !== 'plugin')
        .filter((each) => (each.scope === 'plugin' && isCalled(each.name, name)) || this.#answersTo(each, name))
        .map((each) => each.name);
    const full = theOnly(longer);
    if (full !== undefined) return (spoken.includes(full) ? undefined : theOnly(installed(full))) ?? full;
    return (longer.length === 0 ? theOnly(installed(asked)) : undefined) ?? asked;
  }
}
