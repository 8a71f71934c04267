// Everything in a session that speaks of a skill being loaded. Only structure counts, never wording.
import type { FailureReason } from '../../model/facts.js';
import { firstOf, groupBy } from '../../util/lists.js';
import { baseName, folderOf, isSkillFile, samePath } from '../../util/paths.js';
import type { ActivationMode } from '../../model/vocabulary.js';
import type { EngineInput } from '../../plugin/engine.js';
import { type Call, readStatus } from '../session/calls.js';
import { type Placed, ofType } from '../session/order.js';
import { type Turn, type Turns, commandOf } from '../session/turns.js';

export interface Signal {
  /** Of the activating thread. */
  turn: Turn;
  /** Undefined where the channel hides it. */
  skill: string | undefined;
  result: 'loaded' | 'unanswered' | FailureReason;
  mode: ActivationMode;
  /** In order. */
  events: Placed[];
  dir?: string;
  fingerprint?: string;
  /** The skill's text is known to have reached the model. */
  instructed?: boolean;
  /** The subagent that was made to run it. */
  fork?: Turn;
}

export const orderOf = (signal: Signal): number => signal.events[0]?.order ?? 0;

/** Whether `short` is `name` without its plugin's prefix, or the same. */
export const isCalled = (name: string, short: string): boolean => name === short || name.endsWith(`:${short}`);

/** The skill tool's calls and the skills that the agent injected, each fused across channels. */
export function statedSignals(events: readonly Placed[], turns: Turns): Signal[] {
  const stated = ofType(events, 'skill.requested', 'skill.activated', 'skill.failed', 'instruction.loaded');
  return [...groupBy(stated, (event) => event.call_id ?? event.id).values()].map((group): Signal => {
    const activated = ofType(group, 'skill.activated');
    const failed = ofType(group, 'skill.failed');
    const texts = ofType(group, 'instruction.loaded');
    const own = turns.of(group[0] as Placed);
    const fork = texts.some((text) => text.fact.forked) && group.length === texts.length ? own : undefined;
    const turn = fork?.parent ?? own;
    const told = firstOf([...activated, ...failed], (event) => event.fact.mode);
    const reason = firstOf(failed, (event) => (event.fact.reason === 'error' ? undefined : event.fact.reason));
    const unfailed = activated.length > 0 ? 'loaded' : 'unanswered';
    return {
      turn,
      skill: firstOf([...activated, ...group], (event) => event.fact.skill),
      result: texts.length > 0 ? 'loaded' : failed.length > 0 ? (reason ?? 'error') : unfailed,
      mode: told ?? (group.length > texts.length ? 'tool' : fork && commandOf(turn) ? 'user' : 'unknown'),
      events: group,
      dir: firstOf([...texts, ...activated], (event) => event.fact.dir),
      fingerprint: firstOf(texts, (event) => event.fact.fingerprint),
      instructed: texts.length > 0,
      fork,
    };
  });
}

/** What the session and the catalog call the skill in a folder. */
export function namesByFolder(events: readonly Placed[], input: EngineInput): (folder: string) => string | undefined {
  const offered = ofType(events, 'skills.offered').flatMap((event) => event.fact.skills);
  return (folder) => {
    const listed = offered.find((skill) => skill.dir !== undefined && samePath(skill.dir, folder));
    return (listed ?? input.skills.sightings.findLast((sighting) => samePath(sighting.path, folder)))?.name;
  };
}

/** The SKILL.md files that a turn writes or tries to. */
function editsIn(turn: Turn): string[] {
  const written = turn.calls.flatMap((call) => call.steps).flatMap((step) => step.writes ?? []);
  const attempted = ofType(turn.events, 'edit.attempted').flatMap((event) => event.fact.paths);
  return [...written, ...attempted].filter(isSkillFile);
}

/** In an agent with no skill tool, reading a SKILL.md in one of its skill folders is the activation. */
export function readSignals(
  calls: readonly Call[],
  turns: Turns,
  nameOf: (folder: string) => string | undefined,
): Signal[] {
  const signals: Signal[] = [];
  const edits = new Map<Turn, string[]>();
  for (const call of calls) {
    for (const step of call.steps) {
      // A pattern such as `*/SKILL.md` surveys skills, and chooses none.
      for (const file of step.reads?.filter((path) => isSkillFile(path) && !/[*?]/.test(path)) ?? []) {
        const dir = folderOf(file);
        const turn = turns.of(call.first);
        const skill = baseName(dir) === '.' ? undefined : nameOf(dir);
        if (!edits.has(turn)) edits.set(turn, editsIn(turn));
        if (skill === undefined || edits.get(turn)?.some((path) => samePath(path, file))) continue;
        const status = readStatus(call, step, file);
        const read = call.completed ? 'loaded' : 'unanswered';
        const result = status === 'failed' ? 'unreadable' : status === 'denied' ? 'denied' : read;
        const { events, fingerprint } = call;
        signals.push({
          turn,
          skill,
          result,
          mode: 'instruction_read',
          events,
          dir,
          fingerprint,
          instructed: result === 'loaded',
        });
      }
    }
  }
  return signals;
}
