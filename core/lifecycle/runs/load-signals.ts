// Finds the events that show a skill being loaded. Only structure counts, never wording.
import type { FailureReason, SkillCopy, Step } from '../../model/facts.js';
import { firstOf, groupBy } from '../../util/lists.js';
import { baseName, below, folderOf, isSkillFile, samePath } from '../../util/paths.js';
import type { ActivationMode } from '../../model/vocabulary.js';
import type { EngineInput } from '../../plugin/engine.js';
import { type Call, readStatus } from '../session/calls.js';
import { type OrderedEvent, ofType } from '../session/order.js';
import { type Turn, type Turns, commandOf } from '../session/turns.js';

export interface Signal {
  turn: Turn;
  /** Undefined where the channel hides the name. */
  skill: string | undefined;
  result: 'loaded' | 'unanswered' | FailureReason;
  mode: ActivationMode;
  events: OrderedEvent[];
  dir?: string;
  fingerprint?: string;
  copy?: SkillCopy;
  /** The skill's text is known to have reached the model. */
  instructed?: boolean;
  /** The subagent that was started to run the skill. */
  fork?: Turn;
}

export const orderOf = (signal: Signal): number => signal.events[0]?.order ?? 0;

/** Whether `short` is `name` without its plugin's prefix, or the same. */
export const isCalled = (name: string, short: string): boolean => name === short || name.endsWith(`:${short}`);

/** The skill tool's calls and the skills that the agent injected, each merged across channels. */
export function statedSignals(events: readonly OrderedEvent[], turns: Turns): Signal[] {
  const stated = ofType(events, 'skill.requested', 'skill.activated', 'skill.failed', 'instruction.loaded');
  return [...groupBy(stated, (event) => event.call_id ?? event.id).values()].map((group): Signal => {
    const activated = ofType(group, 'skill.activated');
    const failed = ofType(group, 'skill.failed');
    const texts = ofType(group, 'instruction.loaded');
    const own = turns.of(group[0] as OrderedEvent);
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
      copy: firstOf(texts, (event) => event.fact.copy),
      instructed: texts.length > 0,
      fork,
    };
  });
}

/** Returns a function that names the skill in a folder, from the session's listings or the catalog. */
export function namesByFolder(
  events: readonly OrderedEvent[],
  input: EngineInput,
): (folder: string) => string | undefined {
  const offered = ofType(events, 'skills.offered').flatMap((event) => event.fact.skills);
  return (folder) => {
    const listed = offered.find((skill) => skill.dir !== undefined && samePath(skill.dir, folder));
    return (listed ?? input.skills.sightings.findLast((snapshot) => samePath(snapshot.path, folder)))?.name;
  };
}

/** The SKILL.md files that a turn writes or tries to. */
function editsIn(turn: Turn): string[] {
  const written = turn.calls.flatMap((call) => call.steps).flatMap((step) => step.writes ?? []);
  const attempted = ofType(turn.events, 'edit.attempted').flatMap((event) => event.fact.paths);
  return [...written, ...attempted].filter(isSkillFile);
}

export const mayLoad = ({ events }: Call): boolean =>
  events.some(({ fact }) => fact.type === 'tool.started' && fact.may_load);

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
        const { events, fingerprint, copy } = call;
        signals.push({
          turn,
          skill,
          result,
          mode: 'instruction_read',
          events,
          dir,
          fingerprint,
          copy,
          instructed: result === 'loaded',
        });
      }
    }
  }
  return signals;
}

/** In an agent with a skill tool, such a read loads the skill only if the turn goes on to use the skill's files. */
export function leadsToUse({ turn, dir = '', result, events }: Signal): boolean {
  const isOwn = (path: string): boolean => !isSkillFile(path) && below(dir, path) !== undefined;
  const later = turn.calls.filter(({ first }) => first.order >= (events[0]?.order ?? 0)).flatMap((call) => call.steps);
  const edits = turn.calls.some((call) => call.steps.some((step) => step.writes?.some(isOwn)));
  const uses = ({ script, reads = [], imports = [] }: Step): boolean =>
    [script ?? [], reads, imports].flat().some(isOwn);
  return result === 'loaded' && !edits && later.some(uses);
}
