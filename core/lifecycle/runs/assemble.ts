// Turns one run's evidence into its findings.
import { runId } from '../../model/ids.js';
import { firstOf, unique } from '../../util/lists.js';
import type { Discovery, Run, Session } from '../../model/run.js';
import { type Activation, isLoaded, loadsOf } from './activations.js';
import { expectationsOf } from '../attribution.js';
import { judge } from '../checks.js';
import { type Evidence, artifactsOf, reportedOutcome, resourcesOf } from '../checks/evidence.js';
import { findingsOf } from '../checks/findings.js';
import type { Link } from './links.js';
import { type Placed, hasClock, ofType } from '../session/order.js';
import { channelsOf, isoTime } from '../session/summary.js';
import { type Turns, rootOf } from '../session/turns.js';
import { type Response, usageOf } from '../session/token-usage.js';
import { firstBoundary, stagesOf, summarize, verdictOf, verificationOf } from '../checks/verdict.js';

export const firstEventOf = (activation: Activation): Placed => activation.signals[0]?.events[0] as Placed;

/** A subagent without turns of its own goes by the turn that started it. */
export const turnIdOf = ({ turn }: Activation): string | null => turn.id || rootOf(turn).id || null;

function assertionOf(events: readonly Placed[]): Pick<Run['activation'], 'asserted_by' | 'service'> {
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

function timingOf(
  first: Placed,
  links: readonly Link[],
  responses: readonly Response[],
): Pick<Run, 'started_at' | 'ended_at' | 'duration_ms'> {
  const own = links
    .filter(({ kind, event }) => kind !== 'outcome' && event.channel !== 'workspace')
    .map((link) => link.event);
  const end = [...own, ...responses].reduce((latest, event) => Math.max(latest, event.at), first.at);
  return {
    started_at: isoTime(first.at),
    ended_at: isoTime(end),
    duration_ms: own.some(hasClock) ? end - first.at : null,
  };
}

export interface RunParts {
  evidence: Evidence;
  links: readonly Link[];
  responses: readonly Response[];
  discovery: Discovery | undefined;
}

export function assembleRun({ evidence, links, responses, discovery }: RunParts, session: Session, turns: Turns): Run {
  const { work } = evidence;
  const { activation, definition } = work;
  const events = links.map((link) => link.event);
  const linked = (kind: Link['kind']): Placed[] => links.filter((link) => link.kind === kind).map((link) => link.event);
  const loaded = isLoaded(activation);
  const resources = resourcesOf(evidence);
  const artifacts = artifactsOf(evidence);
  const judged = loaded ? expectationsOf(work).map((expectation) => judge(expectation, evidence)) : [];
  const outcome = { reported: reportedOutcome(evidence, turns), ...verificationOf(judged, evidence) };
  const findings = findingsOf({
    loaded,
    signals: activation.signals,
    discovery,
    resources,
    bundled: definition.version?.files,
    judged,
    outcome,
    endings: ofType(events, 'turn.ended').map((event) => event.id),
    attestation: evidence.verifications.at(-1)?.id,
  });
  const seen = {
    request: linked('request').length > 0,
    discovery: linked('discovery').length > 0 || discovery?.state === 'active',
    activation: loaded,
    instructions: activation.signals.some((signal) => signal.instructed),
    resources: linked('resource').length > 0,
    execution: work.actions.length > 0,
    artifacts: artifacts.length > 0,
    outcome: linked('outcome').length > 0 || (loaded && outcome.reported === 'completed'),
  };
  const checks = judged.map((each) => each.check);
  const version = definition.version ? { digest: definition.version.digest, basis: definition.basis } : null;
  const usage = usageOf(responses);
  return {
    id: runId(session.agent, session.session_id, activation.turn.thread, activation.turn.id, activation.skill),
    skill: activation.skill,
    agent: session.agent,
    agent_version: firstOf(events, (event) => event.agent_version) ?? session.agent_version,
    session_id: session.session_id,
    thread_id: activation.turn.thread,
    turn_id: turnIdOf(activation),
    project: session.project,
    ...timingOf(firstEventOf(activation), links, responses),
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
    first_boundary: firstBoundary(findings),
    summary: summarize({ loaded, findings, checks, outcome, version }),
    stages: stagesOf(seen, findings, evidence),
    tool_calls: unique(work.actions.map((action) => action.call)).length,
    resources,
    artifacts,
    checks,
    findings,
    outcome,
  };
}
