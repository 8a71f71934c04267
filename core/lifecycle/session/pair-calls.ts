// Finds, for a call that one channel reports without the agent's id, the same call in the other channels.
import { isProvisional } from '../../model/ids.js';
import { firstOf, groupBy } from '../../util/lists.js';
import { baseName } from '../../util/paths.js';
import type { OrderedEvent } from './order.js';

/** Channels read the same clock, but not at the same moment. */
const SLACK_MS = 1000;

/** The events of one call, or of one load of a skill by a tool. */
export interface CallReport {
  id: string;
  events: OrderedEvent[];
  /** Undefined for a load. */
  tool: string | undefined;
  /** What it did, and how it ended. Undefined where the channel does not say. */
  action: string | undefined;
  result: string | undefined;
  from: number;
  to: number;
}

/** Channels may resolve a relative path against different folders, so only the last part of each path is compared. */
function actionOf({ fact }: OrderedEvent): string | undefined {
  if (!('steps' in fact) || !fact.steps || fact.opaque) return 'skill' in fact ? fact.skill : undefined;
  return JSON.stringify(fact.steps, (_, value: unknown) => (typeof value === 'string' ? baseName(value) : value));
}

function resultOf({ fact }: OrderedEvent): string | undefined {
  if (fact.type === 'skill.activated' || fact.type === 'skill.failed') return fact.type;
  return fact.type === 'tool.completed' && fact.status !== 'unknown' ? fact.status : undefined;
}

export function callReports(events: readonly OrderedEvent[]): CallReport[] {
  const withCall = events.filter(({ call_id }) => call_id !== null);
  return [...groupBy(withCall, ({ call_id }) => call_id as string)].map(([id, own]) => {
    const hasEnded = own.some(({ fact }) => fact.type !== 'tool.started' && fact.type !== 'skill.requested');
    return {
      id,
      events: own,
      tool: firstOf(own, ({ fact }) => ('tool' in fact ? fact.tool : undefined)),
      action: firstOf(own, actionOf),
      result: firstOf(own, resultOf),
      from: (own[0] as OrderedEvent).at,
      to: hasEnded ? (own.at(-1) as OrderedEvent).at : Infinity,
    };
  });
}

/** 0 for equal values, 1 if either is not known, and 2 for different ones. */
const difference = (a: string | undefined, b: string | undefined): number =>
  a === undefined || b === undefined ? 1 : a === b ? 0 : 2;

const gap = ({ to }: CallReport, other: CallReport): number => Math.max(0, other.from - to, to - other.to);

const byLikenessTo =
  (report: CallReport) =>
  (a: CallReport, b: CallReport): number =>
    difference(report.action, a.action) - difference(report.action, b.action) ||
    difference(report.result, a.result) - difference(report.result, b.result) ||
    gap(report, a) - gap(report, b) ||
    // A subagent's call lies within the call that started it, which may look the same.
    Math.sign(a.to - b.to || 0);

/** A report's twin has the same id. Failing that, it is the likeliest call of its tool that was running when it ended. */
export function pairCalls(reports: readonly CallReport[], others: readonly CallReport[]): Map<CallReport, CallReport> {
  const twins = new Map<CallReport, CallReport>();
  const byId = new Map(others.map((other) => [other.id, other]));
  let running: CallReport[] = [];
  let next = 0;
  for (const report of reports.toSorted((a, b) => a.to - b.to)) {
    while (next < others.length && (others[next] as CallReport).from <= report.to + SLACK_MS)
      running.push(others[next++] as CallReport);
    running = running.filter(({ to }) => to + SLACK_MS >= report.to);
    const twin = isProvisional(report.id)
      ? running.filter(({ tool }) => tool === report.tool).sort(byLikenessTo(report))[0]
      : byId.get(report.id);
    if (!twin) continue;
    twins.set(report, twin);
    running = running.filter((other) => other !== twin);
  }
  return twins;
}
