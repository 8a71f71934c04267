// Which of a session's earlier passages still bear on what happens next.
import { groupBy, unique } from '../util/lists.js';
import { isLoaded } from './runs/activations.js';
import { firstEventOf } from './runs/assemble.js';
import type { Work } from './attribution.js';
import { type Placed, ofType } from './session/order.js';
import type { Examination } from './reconstruct.js';
import { rootOf } from './session/turns.js';

/** The events that a rule looks for in all of the session: the first or the last of their kind. */
function landmarksIn(past: readonly Placed[]): (Placed | undefined)[] {
  const listed = ofType(past, 'skills.offered').flatMap((offer) =>
    offer.fact.skills.map((skill) => ({ ...skill, offer })),
  );
  const listings = groupBy(listed, ({ name, dir, undescribed }) => `${name}\0${dir}\0${undescribed}`);
  return [
    ...[...groupBy(past, ({ channel, project }) => `${channel} ${project === null}`).values()].map(([first]) => first),
    ...[...listings.values()].flatMap((alike) => [alike[0]?.offer, alike.at(-1)?.offer]),
    past.findLast(({ agent_version }) => agent_version !== null),
    ofType(past, 'session.started').find(({ fact }) => fact.forked_from !== undefined),
    ofType(past, 'session.ended').at(-1),
    ofType(past, 'turn.started').find(({ turn_id }) => turn_id !== null),
  ];
}

/** The runs that a turn from `cut` on can take up again, by their ids: the last that loaded each skill. */
export function resumableAt(cut: number, { works, runs, turns }: Examination): Map<string, Work> {
  const loads = works
    .map((work, at) => [runs[at]?.id as string, work] as const)
    .filter(([, work]) => isLoaded(work.activation));
  const byRoot = groupBy(loads, ([, work]) => rootOf(work.activation.turn));
  const earlier = unique(turns.all.map(rootOf)).flatMap((root) => (root.begins < cut && byRoot.get(root)) || []);
  return new Map(new Map(earlier.map((load) => [load[1].activation.skill, load])).values());
}

/** The events of the passages that must stand before the recent ones, for those to be judged as in the whole session. */
export function carriedEvents(whole: Examination, passages: readonly Placed[][]): Placed[] {
  const { works } = whole;
  const past = passages.flat();
  const places = passages.flatMap((passage, at) => passage.map(() => at));
  const passageAt = (order: number): number => places[order] ?? Infinity;
  const continuing = groupBy(
    works.flatMap((work) => work.continuations.map((turn) => ({ work, at: passageAt(turn.begins) }))),
    ({ at }) => at,
  );
  const bySkill = groupBy(works, ({ activation }) => (isLoaded(activation) ? activation.skill : undefined));
  const offers = ofType(past, 'skills.offered');

  // A set that is being walked also gives what is added to it meanwhile.
  const carried = new Set<number>();
  const carry = (order: number | undefined): void => {
    if (order !== undefined && order < past.length) carried.add(passageAt(order));
  };
  const followed = new Set<Work>();
  const follow = (work: Work): void => {
    if (followed.has(work)) return;
    followed.add(work);
    for (const turn of [work.activation.turn, ...work.continuations]) carry(turn.begins);
  };
  for (const landmark of landmarksIn(past)) carry(landmark?.order);
  for (const work of resumableAt(past.length, whole).values()) {
    follow(work);
    const { skill } = work.activation;
    const begins = firstEventOf(work.activation).order;
    carry(
      offers.findLast(({ order, fact }) => order < begins && fact.skills.some(({ name }) => name === skill))?.order,
    );
  }
  for (const at of carried) {
    for (const { work } of continuing.get(at) ?? []) follow(work);
    // An agent's stamp lingers from an earlier load. Without that load, it would pass for a new one.
    for (const skill of unique(ofType(passages[at] ?? [], 'model.responded').flatMap(({ fact }) => fact.skill ?? []))) {
      const loads = (bySkill.get(skill) ?? []).map(({ activation }) => passageAt(activation.turn.begins));
      const [first = Infinity] = loads;
      if (first < at && !loads.some((load) => load < at && carried.has(load))) carried.add(first);
    }
  }
  return past.filter(({ order }) => carried.has(passageAt(order)));
}
