// Hand-built sessions for the pure engine: a story is told event by event, one millisecond apart.
import { reconstruct } from '../../core/lifecycle/reconstruct.js';
import { PROCESS_FACTS, STAGES } from '../../core/model/vocabulary.js';
import { parseCommand } from '../../core/shell/parse-command.js';

export const PROJECT = '/work/shop';
export const START = Date.UTC(2025, 0, 1);
export const dirOf = (skill) => `${PROJECT}/.agent/skills/${skill}`;

export const required = (kind, target, more = {}) => ({ kind, target, strength: 'required', ...more });
export const banned = (kind, target, more = {}) => ({ kind, target, strength: 'prohibited', ...more });

/** One version of a skill, on disk since before the story unless `since` says otherwise. */
export function skill(name, expectations: object[] = [], more: Record<string, unknown> = {}) {
  const { digest = name, fingerprint = '', files = ['notes.md', 'bin/sum.sh', 'bin/check.sh'], ...sighting } = more;
  const lined = expectations.map((each, at) => ({ line: at + 1, ...each }));
  const { path = dirOf(name) } = more;
  return {
    version: { digest, name, files, fingerprint, templated: false, expectations: lined },
    sighting: { name, path, real_path: path, project: PROJECT, state: 'active', digest, since: 0, ...sighting },
  };
}

export const REPORT = skill('report', [
  required('resource', 'notes.md', { action: 'read' }),
  required('resource', 'bin/sum.sh', { action: 'execute' }),
  required('output', 'out/report.md'),
  required('verification', 'bin/check.sh'),
  banned('command', 'git push'),
]);

const sees = (more = {}) => ({
  stages: STAGES,
  exit_codes: true,
  turn_ends: true,
  process: { since: 1, shows: PROCESS_FACTS },
  blind_spots: [],
  ...more,
});
const CAPABILITIES = new Map([
  ['transcript', sees()],
  ['hook', sees({ exit_codes: false })],
  [
    'otel',
    sees({ stages: ['request', 'activation', 'execution'], exit_codes: false, turn_ends: false, process: undefined }),
  ],
]);

export class Story {
  events: object[] = [];
  traits = {};
  skills;
  #place = { thread_id: null, turn_id: null, channel: 'transcript' };
  #calls = 0;
  #waited = 0;

  constructor(...skills) {
    this.skills = skills;
  }

  /** Sets the thread, turn or channel of what follows. */
  in(place) {
    this.#place = { ...this.#place, ...place };
    return this;
  }

  tell(fact, more = {}) {
    const at = this.events.length;
    const event = { ...this.#place, call_id: null, time: START + at + this.#waited, time_source: 'record', ...more };
    const constant = {
      agent: 'agent',
      agent_version: '1',
      adapter_version: 1,
      session_id: 's',
      project: PROJECT,
      grade: 'observed',
    };
    this.events.push({ id: `e${at}`, fact, position: at, adapter: event.channel, ...constant, ...event });
    return this;
  }

  turn(turn_id = 't1', fact = {}) {
    return this.in({ thread_id: null, turn_id }).tell({ type: 'turn.started', ...fact });
  }

  /** Starts a subagent from the present thread, and goes on in it. */
  spawn(thread_id) {
    this.call([], { status: 'unknown', child_thread_id: thread_id }, 'Agent');
    return this.in({ thread_id, turn_id: null }).tell({ type: 'thread.started' });
  }

  load(name, text = {}, call_id = `c${this.#calls++}`) {
    this.tell({ type: 'skill.activated', skill: name, mode: 'tool' }, { call_id });
    return this.tell({ type: 'instruction.loaded', dir: dirOf(name), ...text }, { call_id });
  }

  call(steps, result = {}, tool = 'Bash', call_id = `c${this.#calls++}`) {
    this.tell({ type: 'tool.started', tool, steps }, { call_id });
    return this.tell({ type: 'tool.completed', status: 'ok', ...result }, { call_id });
  }

  /** In the command line, `@name` stands for that skill's folder. `result` is an exit code or a whole result. */
  sh(line, result: number | object = 0, call_id?: string) {
    const spelled = line.replace(/@([\w-]+)/g, (_, name) => dirOf(name));
    const ended = typeof result === 'number' ? { status: result === 0 ? 'ok' : 'failed', exit_code: result } : result;
    return this.call(parseCommand(spelled, PROJECT), ended, 'Bash', call_id);
  }

  write(file, result = {}) {
    return this.call([{ writes: [`${PROJECT}/${file}`] }], result, 'Write');
  }

  /** The steps of the report skill that come before its verification. */
  draft() {
    return this.sh('cat @report/notes.md').sh('@report/bin/sum.sh').write('out/report.md');
  }

  follow() {
    return this.draft().sh('@report/bin/check.sh');
  }

  end(status = 'completed') {
    return this.tell({ type: 'turn.ended', status });
  }

  /** Ends the turn on a question to the user. */
  ask() {
    return this.tell({ type: 'turn.ended', status: 'completed', question: true });
  }

  /** Dispatches a subagent whose own work is not on record. */
  dispatch(role, more = {}) {
    const call_id = `c${this.#calls++}`;
    this.tell({ type: 'tool.started', tool: 'Agent', subagent: { role, ...more } }, { call_id });
    return this.tell({ type: 'tool.completed', status: 'ok' }, { call_id });
  }

  /** Lets time pass before the next event. */
  wait(ms) {
    this.#waited += ms;
    return this;
  }

  input(events = this.events) {
    const sightings = this.skills.map((each) => each.sighting);
    const versions = new Map(this.skills.map(({ version }) => [version.digest, version]));
    return {
      events,
      skills: { sightings, versions },
      traits: this.traits,
      capabilities: CAPABILITIES,
    } as never;
  }

  result(events = this.events) {
    return reconstruct(this.input(events));
  }

  get runs() {
    return this.result().runs;
  }

  /** The story's only run. */
  get run() {
    const { runs } = this;
    if (runs.length !== 1) throw new Error(`${runs.length} runs: ${runs.map((run) => run.skill).join(', ')}`);
    return runs[0]!;
  }
}

/** A first turn in which the report skill has been loaded. */
export const reporting = (...others) => new Story(REPORT, ...others).turn().load('report');

/** A run's verdict, first boundary and findings, on one line. */
export const gist = (run) =>
  [run.verdict, run.first_boundary, ...run.findings.map((each) => each.code)].filter(Boolean).join(' ');
