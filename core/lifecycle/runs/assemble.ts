// Builds a finished `Run` from one run's draft and evidence.
import { adherenceOf, uncheckedReasonOf } from '../../model/adherence.js';
import { runId } from '../../model/ids.js';
import { firstOf, unique } from '../../util/lists.js';
import type { Discovery, Run, Session } from '../../model/run.js';
import { type Activation, isLoaded, loadsOf } from './activations.js';
import { evaluateChecks } from '../checks/checks.js';
import { type Evidence, artifactsOf, awaitsAnswer, reportedOutcome, resourcesOf } from '../checks/evidence.js';
import { findingsOf } from '../checks/findings.js';
import { frictionOf } from './friction.js';
import type { Link } from './links.js';
import { type OrderedEvent, ofType } from '../session/order.js';
import { channelsOf } from '../session/summary.js';
import { timingOf } from './timing.js';
import { type Turns, rootOf } from '../session/turns.js';
import { type Response, usageOf } from '../session/token-usage.js';
import { firstBoundary, stagesOf, summarize, verdictOf, verificationOf } from '../checks/verdict.js';

export const firstEventOf = (activation: Activation): OrderedEvent => activation.signals[0]?.events[0] as OrderedEvent;

/** A subagent without turns of its own uses the id of the turn that started it. */
export const turnIdOf = ({ turn }: Activation): string | null => turn.id || rootOf(turn).id || null;

function assertionOf(events: readonly OrderedEvent[]): Pick<Run['activation'], 'asserted_by' | 'service'> {
  const facts = events.flatMap(({ fact }) => ('asserted_by' in fact ? [fact] : []));
  const asserted_by = unique(facts.flatMap((fact) => fact.asserted_by ?? [])).sort();
  const service = firstOf(facts, (fact) => fact.service);
  return { ...(asserted_by.length > 0 && { asserted_by }), ...(service && { service }) };
}

function activationOf(activation: Activation): Run['activation'] {
  const loads = loadsOf(activation);
  const deciding = loads.length > 0 ? loads : activation.signals;
  const stated = deciding.filter((signal) => signal.mode !== 'instruction_read');
  const observed = stated.some((signal) => signal.events.some((event) => event.grade === 'observed'));
  const failed = activation.signals.flatMap(({ result }) =>
    result === 'loaded' || result === 'unanswered' ? [] : [result],
  );
  return {
    mode: [...stated, ...deciding].find((signal) => signal.mode !== 'unknown')?.mode ?? 'unknown',
    grade: observed ? 'observed' : 'derived',
    failed_attempts: failed,
    ...assertionOf([...activation.signals.flatMap((signal) => signal.events), ...activation.corroboration]),
  };
}

const idOf = ({ turn, skill }: Activation, session: Session): string =>
  runId(session.agent, session.session_id, turn.thread, turn.id, skill);

export interface RunParts {
  evidence: Evidence;
  links: readonly Link[];
  responses: readonly Response[];
  discovery: Discovery | undefined;
}

export function assembleRun({ evidence, links, responses, discovery }: RunParts, session: Session, turns: Turns): Run {
  const { run: draft } = evidence;
  const { activation, definition } = draft;
  const events = links.map((link) => link.event);
  const linked = (kind: Link['kind']): OrderedEvent[] =>
    links.filter((link) => link.kind === kind).map((link) => link.event);
  const loaded = isLoaded(activation);
  const resources = resourcesOf(evidence);
  const artifacts = artifactsOf(evidence);
  const reported = reportedOutcome(evidence, turns);
  const evaluated = loaded ? evaluateChecks(evidence, reported) : [];
  const outcome = { reported, ...verificationOf(evaluated, evidence) };
  const findings = findingsOf({
    loaded,
    signals: activation.signals,
    discovery,
    resources,
    bundled: definition.version?.files,
    evaluated,
    outcome,
    awaitsAnswer: awaitsAnswer(draft),
    endings: ofType(linked('outcome'), 'turn.ended').map((event) => event.id),
    attestation: evidence.verifications.at(-1)?.id,
  });
  const seen = {
    request: linked('request').length > 0,
    discovery: linked('discovery').length > 0 || discovery?.state === 'active',
    activation: loaded,
    instructions: activation.signals.some((signal) => signal.instructed),
    resources: linked('resource').length > 0,
    execution: draft.actions.length > 0,
    artifacts: artifacts.length > 0,
    outcome: linked('outcome').length > 0 || (loaded && outcome.reported === 'completed'),
  };
  const checks = evaluated.map((each) => each.check);
  const version = definition.version
    ? {
        digest: definition.version.digest,
        basis: definition.basis,
        ...(definition.unreadLines.size > 0 && { partial: true }),
      }
    : null;
  const usage = usageOf(responses);
  const errors = definition.version?.stated?.errors ?? [];
  const broken = errors.length > 0 && { expectation_errors: errors };
  return {
    id: idOf(activation, session),
    skill: activation.skill,
    agent: session.agent,
    agent_version: firstOf(events, (event) => event.agent_version) ?? session.agent_version,
    session_id: session.session_id,
    thread_id: activation.turn.thread,
    turn_id: turnIdOf(activation),
    parent_run_id: draft.parent ? idOf(draft.parent.activation, session) : null,
    turns: 1 + draft.continuations.length,
    project: session.project,
    repository: session.repository ?? null,
    ...timingOf(draft, firstEventOf(activation), links, responses),
    model: usage.model ?? session.model,
    tokens: usage.tokens,
    prompt_hash: firstOf(ofType(linked('request'), 'turn.started'), (event) => event.fact.prompt_hash) ?? null,
    loaded,
    ...(discovery && { discovery }),
    activation: activationOf(activation),
    skill_path: definition.path,
    version,
    channels: channelsOf(events),
    verdict: verdictOf(findings),
    adherence: adherenceOf(checks),
    unchecked_reason: uncheckedReasonOf({ loaded, version, checks }),
    friction: frictionOf(draft),
    first_boundary: firstBoundary(findings),
    summary: summarize({
      loaded,
      findings,
      checks,
      outcome,
      version,
      ...broken,
      handedOnTo: draft.loads.find(({ event }) => event === draft.handedOn)?.skill,
    }),
    stages: stagesOf(seen, findings, evidence),
    tool_calls: unique(draft.actions.map((action) => action.call)).length,
    resources,
    artifacts,
    checks,
    ...broken,
    findings,
    outcome,
  };
}
