// Maps the spans of a trace to runs: a run holds what lies below its skill's span, in any order of arrival.
import { groupBy, unique } from '../../util/lists.js';
import { type Activation, isLoaded } from '../runs/activations.js';
import { type OrderedEvent, ofType } from './order.js';
import { isCalled } from '../runs/load-signals.js';
import { spanOf } from './spans.js';

/** The runs whose spans hold an event, the innermost first. */
export type Lineage<Run> = (event: OrderedEvent) => Run[];

interface Mark {
  /** Null for the whole trace. */
  id: string | null;
  skill: string;
}

const alike = (a: string, b: string): boolean => isCalled(a, b) || isCalled(b, a);

export class SpanTree {
  readonly #parents = new Map<string, string>();
  readonly #marks: Mark[] = [];

  /** Also decides which labelled events open a run, and rewrites the facts of the others. */
  constructor(events: readonly OrderedEvent[]) {
    const named = ofType(events, 'skill.requested', 'skill.activated', 'skill.failed').filter(
      (event) => event.fact.span && event.fact.skill !== undefined,
    );
    if (named.length === 0) return;
    for (const event of events) {
      const parent = spanOf(event)?.parent_id;
      if (parent && event.call_id && !this.#parents.has(event.call_id)) this.#parents.set(event.call_id, parent);
    }
    const labelOf = ({ fact }: OrderedEvent): string | undefined => ('label' in fact ? fact.label : undefined);
    const skills = unique(named.map((event) => event.fact.skill as string));
    for (const skill of skills) {
      const own = named.filter((event) => event.fact.skill === skill);
      const related = named.filter((event) => alike(skill, event.fact.skill as string));
      const spans = new Set(own.filter((event) => labelOf(event) !== 'trace').map((event) => event.call_id));
      for (const id of spans) this.#marks.push({ id, skill });
      // A tag does not say when its skill was at work, so it claims the trace only where nothing else does.
      if (spans.size === 0 && skills.length === 1) this.#marks.push({ id: null, skill });

      const load = related.find((event) => labelOf(event) === undefined);
      const opener = load ?? related.find((event) => labelOf(event) === 'span') ?? related[0];
      const isMarked = this.#passedDown(false, (id, above) => above || spans.has(id));
      for (const event of own.filter((each) => labelOf(each) !== undefined && each !== opener))
        this.#demote(event, opener?.fact.skill as string, isMarked);
    }
  }

  lineage<Run extends { activation: Activation }>(runs: readonly Run[]): Lineage<Run> {
    const loaded = runs.filter(({ activation }) => isLoaded(activation));
    const marks = groupBy(this.#marks, (mark) => mark.id);
    const runOf = ({ skill }: Mark): Run[] => {
      const run =
        loaded.find(({ activation }) => activation.skill === skill) ??
        loaded.find(({ activation }) => alike(activation.skill, skill));
      return run ? [run] : [];
    };
    const within = (id: string | null, above: Run[]): Run[] =>
      marks.has(id) ? unique([...(marks.get(id) ?? []).flatMap(runOf), ...above]) : above;
    const runsAt = this.#passedDown(within(null, []), within);
    return (event) => runsAt(event.call_id);
  }

  /** Makes a label mere corroboration, which cannot override a failed load. An inherited label is dropped. */
  #demote(event: OrderedEvent, skill: string, isMarked: (id: string | undefined) => boolean): void {
    event.fact = isMarked(this.#parents.get(event.call_id ?? ''))
      ? { type: 'span.recorded', span: spanOf(event) }
      : ({ ...event.fact, type: 'skill.suspected', skill } as OrderedEvent['fact']);
  }

  /** Computes a value for each span from its parent's, with caching. A missing parent or a cycle gives `top`. */
  #passedDown<Value>(top: Value, own: (id: string, above: Value) => Value): (id: string | null | undefined) => Value {
    const known = new Map<string, Value>();
    return (start) => {
      const path = new Set<string>();
      let id = start ?? undefined;
      for (; id !== undefined && !known.has(id) && !path.has(id); id = this.#parents.get(id)) path.add(id);
      let value = (id === undefined ? undefined : known.get(id)) ?? top;
      for (const each of [...path].reverse()) known.set(each, (value = own(each, value)));
      return value;
    };
  }
}
