// The engine: a pure function from the events of one session to its runs.
import { groupBy, unique } from '../util/lists.js';
import type { Relationship, Run } from '../model/run.js';
import type { EngineInput, Reconstruction } from '../plugin/engine.js';
import { findActivations, isLoaded } from './runs/activations.js';
import { assembleRun, firstEventOf, turnIdOf } from './runs/assemble.js';
import { type Work, attribute } from './attribution.js';
import { fuseCalls } from './session/calls.js';
import { discoveryOf, historyIn, offeredAt } from './runs/skill-availability.js';
import { defineSkill } from './definition.js';
import { linksOf } from './runs/links.js';
import { type Placed, ofType, place } from './session/order.js';
import { summarizeSession } from './session/summary.js';
import { SpanTree } from './session/span-tree.js';
import { spanOf } from './session/spans.js';
import { type Turns, arrangeTurns } from './session/turns.js';
import { type Response, distinctResponses } from './session/token-usage.js';

export const ENGINE_VERSION = 2;

export const isAfterword = ({ fact }: Placed): boolean =>
  fact.type === 'outcome.verified' || fact.type === 'artifact.inspected';

/** A later word about a run names it by skill, thread and turn. What it leaves out means "the latest". */
function subjectOf(event: Placed, works: readonly Work[]): Work | undefined {
  const skill = 'skill' in event.fact ? event.fact.skill : undefined;
  const fitting = works.filter(
    ({ activation }) =>
      (skill === undefined || skill === activation.skill) &&
      (event.turn_id === null || event.turn_id === turnIdOf(activation)),
  );
  const inThread = fitting.filter(({ activation }) => activation.turn.thread === event.thread_id);
  const candidates = inThread.length > 0 ? inThread : fitting;
  return candidates.findLast(({ activation }) => firstEventOf(activation).order < event.order) ?? candidates[0];
}

/** A reconstruction with what it was made from. There is one of `works` for each run. */
export interface Examination extends Reconstruction {
  placed: Placed[];
  turns: Turns;
  responses: Response[];
  works: Work[];
}

/** `model` is the session's, where the events are only a part of it. */
export function examine(input: EngineInput, model?: string | null): Examination {
  const placed = place(input.events);
  const tree = new SpanTree(placed);
  const afterwords = placed.filter(isAfterword);
  const events = afterwords.length < placed.length ? placed.filter((event) => !isAfterword(event)) : placed;
  const calls = fuseCalls(events);
  const turns = arrangeTurns(events, calls);
  const responses = distinctResponses(ofType(events, 'model.responded'));
  const session = summarizeSession(events, turns, responses);
  if (model !== undefined) session.model = model;
  const skills = historyIn(input.skills, session.project);
  const { consent } = input.traits;
  if (consent)
    session.skills_offered ??= offeredAt(
      skills,
      ofType(events, 'turn.started').map((start) => start.at),
    );

  const works = findActivations(events, calls, turns, input).map(
    (activation): Work => ({
      activation,
      definition: defineSkill(activation, skills, session.project, firstEventOf(activation).at),
      traits: input.traits,
      actions: [],
      continuations: [],
      childless: spanOf(firstEventOf(activation)) !== undefined,
    }),
  );
  const above = tree.lineage(works);
  const scopes = attribute(works, turns, above);
  const responsesOf = groupBy(
    works.length > 0 ? responses : [],
    (each) => (spanOf(each) ? above(each) : scopes.at(turns.of(each), each.order))[0],
  );
  const afterwordsOf = groupBy(afterwords, (event) => subjectOf(event, works));
  const offers = ofType(events, 'skills.offered');

  const runs: Run[] = [];
  const relationships: Relationship[] = [];
  for (const work of works) {
    const later = afterwordsOf.get(work) ?? [];
    const known = {
      work,
      project: session.project,
      inspections: ofType(later, 'artifact.inspected'),
      verifications: ofType(later, 'outcome.verified'),
    };
    const links = linksOf(known, offers, turns);
    const adapters = unique(links.filter((link) => link.kind !== 'discovery').map((link) => link.event.adapter));
    const capabilities = adapters.flatMap((adapter) => input.capabilities.get(adapter) ?? []);
    const { activation } = work;
    const refusal = activation.signals.findLast(({ result }) => result === 'not_active');
    const time = (refusal?.events[0] ?? firstEventOf(activation)).at;
    const attempt = { skill: activation.skill, time, loaded: isLoaded(activation), refused: refusal !== undefined };
    const discovery = consent && discoveryOf(attempt, skills, consent);
    const run = assembleRun(
      { evidence: { ...known, capabilities }, links, discovery, responses: responsesOf.get(work) ?? [] },
      session,
      turns,
    );
    runs.push(run);
    for (const { event, ...link } of links) relationships.push({ run_id: run.id, event_id: event.id, ...link });
  }
  return { session, runs, relationships, placed, turns, responses, works };
}

export function reconstruct(input: EngineInput): Reconstruction {
  const { session, runs, relationships } = examine(input);
  return { session, runs, relationships };
}
