// Works out what a line's exit code proves of each command, by keeping only what holds on every path through the line.
import type { Step } from '../model/facts.js';

/** What is true on every path that leads to one point. Each command is one bit. */
export interface PathFacts {
  ran: bigint;
  succeeded: bigint;
  failed: bigint;
  /** The one command whose failure this is, or 0. */
  blame: bigint;
  /** Only reached when a command fails that in practice does not, such as `echo`. */
  unlikely: boolean;
}

/** The paths to one point, by their last status. An absent status cannot occur. */
export interface Flow {
  ok?: PathFacts;
  failed?: PathFacts;
}

export type Risk = 'never' | 'unlikely' | 'real';

export const START: Flow = { ok: { ran: 0n, succeeded: 0n, failed: 0n, blame: 0n, unlikely: false } };

function join(a: PathFacts | undefined, b: PathFacts | undefined): PathFacts | undefined {
  if (!a || !b) return a ?? b;
  const succeeded = a.succeeded & b.succeeded;
  if (a.unlikely !== b.unlikely) return { ...(a.unlikely ? b : a), succeeded };
  return {
    ran: a.ran & b.ran,
    succeeded,
    failed: a.failed & b.failed,
    blame: a.blame === b.blame ? a.blame : 0n,
    unlikely: a.unlikely,
  };
}

export const either = (a: Flow, b: Flow): Flow => ({ ok: join(a.ok, b.ok), failed: join(a.failed, b.failed) });

export const anyStatus = (flow: Flow): PathFacts | undefined => join(flow.ok, flow.failed);

export const asSuccess = (flow: Flow): Flow => ({ ok: anyStatus(flow) });

export const negated = ({ ok, failed }: Flow): Flow => ({ ok: failed, failed: ok && { ...ok, blame: 0n } });

/** Simulates one command. A `masked` one decides which path is taken, but its own result is not recorded. */
export function afterCommand(before: Flow, bit: bigint, risk: Risk, masked: boolean): Flow {
  const from = anyStatus(before);
  if (!from) return {};
  const { succeeded, failed, blame } = from;
  const ran = from.ran | bit;
  const credit = masked ? 0n : bit;
  const unlikely = from.unlikely || risk === 'unlikely';
  return {
    ok: { ran, succeeded: succeeded | credit, failed, blame, unlikely: from.unlikely },
    failed: risk === 'never' ? undefined : { ran, succeeded, failed: failed | credit, blame: credit, unlikely },
  };
}

/** Either status may follow, and no command accounts for it. */
export const unknownStatus = (before: Flow): Flow => afterCommand(before, 0n, 'real', true);

/** The members of a pipeline all run. The last gives the status, or with `pipefail` any that fails. */
export function afterPipeline(members: Flow[], pipefail: boolean): Flow {
  const ran = members.reduce((all, member) => all | (anyStatus(member)?.ran ?? 0n), 0n);
  const { ok, failed } = (pipefail ? members : members.slice(-1)).reduce((a, b) => ({
    ok: a.ok && b.ok && { ...b.ok, succeeded: a.ok.succeeded | b.ok.succeeded },
    failed: join(a.failed, b.failed),
  }));
  return { ok: ok && { ...ok, ran: ok.ran | ran }, failed: failed && { ...failed, ran: failed.ran | ran } };
}

/** Brings back a status that was kept with `code=$?`, provided that the command which kept it surely ran. */
export function restored(now: Flow, kept: Flow, keeper: bigint): Flow {
  const from = anyStatus(now);
  if (!from || (from.ran & keeper) === 0n) return unknownStatus(now);
  return {
    ok: kept.ok && { ...from, succeeded: from.succeeded | kept.ok.succeeded },
    failed: kept.failed && { ...from, blame: kept.failed.blame },
  };
}

/** What the line's exit code says of one of its commands. */
export function proofOf(end: Flow, bit: bigint): Pick<Step, 'exit' | 'guarded'> {
  const proof: Pick<Step, 'exit' | 'guarded'> = {};
  if (!end.ok || (end.ok.succeeded & bit) === 0n) proof.exit = 'masked';
  else if (end.failed && end.failed.blame !== bit) proof.exit = end.failed.failed & bit ? 'relayed' : 'shared';
  if (((anyStatus(end)?.ran ?? 0n) & bit) === 0n) proof.guarded = true;
  return proof;
}
