// The engine: a pure function from the events of one session to its runs.
import { groupBy, unique } from '../util/lists.js';
import type { Relationship, Run } from '../model/run.js';
import type { ProcessFact } from '../model/vocabulary.js';
import type { EngineInput, Reconstruction } from '../plugin/engine.js';
import { findActivations, isLoaded } from './runs/activations.js';
import { assembleRun, firstEventOf, turnIdOf } from './runs/assemble.js';
import { attribute } from './runs/attribution.js';
import { mergeCalls } from './session/calls.js';
import { checkoutsKnown, checkoutsUsed } from './session/checkouts.js';
import { discoveryOf, historyIn, offeredAt } from './runs/skill-availability.js';
import { SkillNames } from './runs/skill-names.js';
import { defineSkill } from './runs/skill-version.js';
import { linksOf } from './runs/links.js';
import { namesSkill } from './checks/occurrences.js';
import { type OrderedEvent, ofType, orderEvents } from './session/order.js';
import { summarizeSession } from './session/summary.js';
import { SpanTree } from './session/span-tree.js';
import { spanOf } from './session/spans.js';
import { type Turns, arrangeTurns } from './session/turns.js';
import { type Response, distinctResponses } from './session/token-usage.js';
import type { RunDraft } from './runs/run-draft.js';

export const ENGINE_VERSION = 4;

export const isPostRunEvent = ({ fact }: OrderedEvent): boolean =>
  fact.type === 'outcome.verified' || fact.type === 'artifact.inspected';

/** Finds the run that a verification or a file inspection refers to, by skill, thread and turn. The latest match wins. */
function subjectOf(event: OrderedEvent, drafts: readonly RunDraft[]): RunDraft | undefined {
  const skill = 'skill' in event.fact ? event.fact.skill : undefined;
  const fitting = drafts.filter(
    ({ activation }) =>
      (skill === undefined || skill === activation.skill) &&
      (event.turn_id === null || event.turn_id === turnIdOf(activation)),
  );
  const inThread = fitting.filter(({ activation }) => activation.turn.thread === event.thread_id);
  const candidates = inThread.length > 0 ? inThread : fitting;
  return candidates.findLast(({ activation }) => firstEventOf(activation).order < event.order) ?? candidates[0];
}

/** A reconstruction with its intermediate results. `drafts` has one entry for each run. */
export interface DetailedReconstruction extends Reconstruction {
  ordered: OrderedEvent[];
  turns: Turns;
  responses: Response[];
  drafts: RunDraft[];
}

/** Where the events are only a part of a session: its model, and the event before which every run is closed. */
export interface Part {
  model: string | null;
  opener: string;
}

/** The process facts that these events can show. Events from an older adapter version lack the newer facts. */
function processFactsOf(events: readonly OrderedEvent[], input: EngineInput): Set<ProcessFact> {
  return new Set(
    [...groupBy(events, (event) => event.adapter)].flatMap(([adapter, own]) => {
      const process = input.capabilities.get(adapter)?.process;
      return process && own.every((event) => event.adapter_version >= process.since) ? process.shows : [];
    }),
  );
}

export function reconstructInDetail(input: EngineInput, part?: Part): DetailedReconstruction {
  const ordered = orderEvents(input.events);
  const tree = new SpanTree(ordered);
  const postRunEvents = ordered.filter(isPostRunEvent);
  const events = postRunEvents.length < ordered.length ? ordered.filter((event) => !isPostRunEvent(event)) : ordered;
  const calls = mergeCalls(events);
  const turns = arrangeTurns(events, calls);
  const responses = distinctResponses(ofType(events, 'model.responded'));
  const allCheckouts = checkoutsKnown(events, input.checkouts);
  const session = summarizeSession(events, turns, responses, allCheckouts);
  if (part) session.model = part.model;
  const skills = historyIn(input.skills, session.project);
  const { consent } = input.traits;
  if (consent)
    session.skills_offered ??= offeredAt(
      skills,
      ofType(events, 'turn.started').map((start) => start.at),
    );

  const names = new SkillNames(input, events, turns, { project: session.project, checkouts: allCheckouts });
  const activations = findActivations(events, calls, turns, input, names);
  const checkouts = activations.length > 0 ? checkoutsUsed(session.project, calls, allCheckouts) : [];
  const firstLoads = [...groupBy(activations.filter(isLoaded), ({ skill }) => skill).values()].flatMap((all) =>
    all.slice(0, 1),
  );
  const drafts = activations.map(
    (activation): RunDraft => ({
      activation,
      definition: defineSkill(activation, skills, session.project, firstEventOf(activation).at, checkouts),
      traits: input.traits,
      actions: [],
      project: session.project,
      continuations: [],
      questions: [],
      loads: [],
      loadedBefore: (target) =>
        firstLoads.some(
          (load) =>
            namesSkill({ kind: 'skill', target }, load.skill) &&
            firstEventOf(load).order < firstEventOf(activation).order,
        ),
      childless: spanOf(firstEventOf(activation)) !== undefined,
    }),
  );
  const above = tree.lineage(drafts);
  const opener = part && events.find(({ id }) => id === part.opener);
  const scopes = attribute(drafts, turns, above, opener && turns.of(opener));
  const threads = new Set(turns.all.flatMap(({ spawn, calls: own }) => (spawn && own.length > 0 ? spawn : [])));
  const responsesOf = groupBy(
    drafts.length > 0 ? responses : [],
    (each) => (spanOf(each) ? above(each) : scopes.at(turns.of(each), each.order))[0],
  );
  const postRunEventsOf = groupBy(postRunEvents, (event) => subjectOf(event, drafts));
  const offers = ofType(events, 'skills.offered');

  const runs: Run[] = [];
  const relationships: Relationship[] = [];
  for (const draft of drafts) {
    const later = postRunEventsOf.get(draft) ?? [];
    const known = {
      run: draft,
      project: session.project,
      threads,
      inspections: ofType(later, 'artifact.inspected'),
      verifications: ofType(later, 'outcome.verified'),
    };
    const links = linksOf(known, offers, turns);
    const own = links.filter((link) => link.kind !== 'discovery').map((link) => link.event);
    const capabilities = unique(own.map((event) => event.adapter)).flatMap(
      (adapter) => input.capabilities.get(adapter) ?? [],
    );
    const processFacts = processFactsOf(own, input);
    const { activation } = draft;
    const refusal = activation.signals.findLast(({ result }) => result === 'not_active');
    const time = (refusal?.events[0] ?? firstEventOf(activation)).at;
    const attempt = { skill: activation.skill, time, loaded: isLoaded(activation), refused: refusal !== undefined };
    const discovery = consent && discoveryOf(attempt, skills, consent);
    const run = assembleRun(
      { evidence: { ...known, capabilities, processFacts }, links, discovery, responses: responsesOf.get(draft) ?? [] },
      session,
      turns,
    );
    runs.push(run);
    for (const { event, ...link } of links) relationships.push({ run_id: run.id, event_id: event.id, ...link });
  }
  return { session, runs, relationships, ordered, turns, responses, drafts };
}

export function reconstruct(input: EngineInput): Reconstruction {
  const { session, runs, relationships } = reconstructInDetail(input);
  return { session, runs, relationships };
}
