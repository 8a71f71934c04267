// The findings layer. These shapes are also the JSON of `sri runs`, `sri show` and the exporters.
import type { Ending, FailureReason } from './facts.js';
import type { ExpectationKind, Strength } from './expectation.js';
import type { LoadCause, SkillState } from './skill.js';
import type { ExpectationError } from './stated-file.js';
import type {
  ActivationMode,
  Adherence,
  CallStatus,
  Channel,
  FileKind,
  Grade,
  Stage,
  StageStatus,
  Verdict,
} from './vocabulary.js';

export interface ResourceUse {
  /** Relative to the skill's folder. */
  path: string;
  action: 'read' | 'executed';
  status: CallStatus;
  exit_code: number | null;
  event_id: string;
}

export interface Artifact {
  /** Relative when inside the project. */
  path: string;
  kind: FileKind;
  grade: Grade;
  event_id: string;
}

export type CheckStatus = 'satisfied' | 'violated' | 'needs_review' | 'not_evaluable';

export interface Check {
  kind: ExpectationKind;
  target: string;
  /** As it applied to this run: a step is required once the event that it depends on has happened. */
  strength: Strength;
  /** What is asked, in words. Unique among a run's checks, and equal in every run of a version. */
  name: string;
  file: string;
  line: number;
  /** The line of SKILL.md that it stands for. Null for an entry of another file that names none. */
  skill_line: number | null;
  /** Set if a model drafted the entry that states it. */
  drafted?: boolean;
  status: CheckStatus;
  /** What is asked, as a verb: read, run, use, call, write, verify, dispatch, load or ask. */
  verb: string;
  /** Whether the run's channels could have shown it. */
  evaluable: boolean;
  /** Why it has that status, in a few words. */
  reason: string;
  evidence: string[];
}

export type Verification = 'passed' | 'failed' | 'stale' | 'unknown' | 'not_run' | 'not_declared';

export interface Outcome {
  /** What the agent reported. Also `open` while the agent awaits an answer and steps remain. */
  reported: Ending | 'open' | 'unknown';
  verification: Verification;
  verified_by: string | null;
}

/** One reason why a run is not `ok`. */
export interface Finding {
  code: string;
  verdict: Exclude<Verdict, 'ok'>;
  stage: Stage | null;
  target: string | null;
  message: string;
  grade: Grade;
  evidence: string[];
}

export interface Tokens {
  /** Includes the cached ones. */
  input: number;
  cached: number;
  output: number;
}

/** Whether the skill was on offer, for an agent that offers only those that the user has enabled. */
export interface Discovery {
  /** At the time of the run. Null when that is not known, or when the agent had no such skill. */
  state: SkillState | null;
  grade: Grade;
  /** Why the load was refused. Null when it was not, or when the cause is not known. */
  cause: LoadCause | null;
  /** The agent's command that fixes the cause. */
  cure: string | null;
  /** The cause and the fix in words. */
  explanation: string | null;
}

export const UNCHECKED_REASONS = [
  'nothing_observable',
  'text_unknown',
  'channel_blind',
  'not_due',
  'not_loaded',
] as const;
export type UncheckedReason = (typeof UNCHECKED_REASONS)[number];

/** Signs that the skill got in the way, whether or not it was followed. */
export interface Friction {
  /** Calls that the user refused. */
  refusals: number;
  /** Turns that the user interrupted. */
  interrupts: number;
  /** Edits to the skill's own files. */
  skill_edits: number;
  /** Failed runs of the scripts and commands that the skill prescribes. */
  failed_steps: number;
}

export interface Run {
  id: string;
  skill: string;
  agent: string;
  agent_version: string | null;
  session_id: string;
  /** On a team server, the name of the token that sent it. */
  sender?: string;
  thread_id: string | null;
  turn_id: string | null;
  /** The run that was active when this skill was loaded. */
  parent_run_id: string | null;
  project: string | null;
  /** The main checkout of the project's git repository, or the project itself where none is known. */
  repository: string | null;
  started_at: string;
  ended_at: string;
  /** The sum of `working_ms` and `waiting_ms`. Null where the events have no clock. */
  duration_ms: number | null;
  working_ms: number | null;
  /** Between its turns, and while a question to the user stood open. */
  waiting_ms: number | null;
  /** The turns of the conversation that it took part in. */
  turns: number;
  model: string | null;
  tokens: Tokens;
  prompt_hash: string | null;
  loaded: boolean;
  discovery?: Discovery;
  activation: {
    mode: ActivationMode;
    grade: Grade;
    failed_attempts: FailureReason[];
    /** Only from a trace: the fields that named the skill, and the service that wrote them. */
    asserted_by?: string[];
    service?: string;
  };
  skill_path: string | null;
  /**
   * `recognised`: on disk, and with the text that the session shows. `session`: known only from the session's copy.
   * `time`: on disk when it ran. `assumed`: the first one seen after. `partial`: only a part of SKILL.md was read.
   */
  version: { digest: string; basis: 'recognised' | 'session' | 'time' | 'assumed'; partial?: boolean } | null;
  channels: Channel[];
  verdict: Verdict;
  adherence: Adherence;
  unchecked_reason: UncheckedReason | null;
  friction: Friction;
  first_boundary: Stage | null;
  /** The verdict in one or two sentences. */
  summary: string;
  stages: Record<Stage, StageStatus>;
  tool_calls: number;
  resources: ResourceUse[];
  artifacts: Artifact[];
  checks: Check[];
  /** Set if an expectations file of its skill has errors. The run was checked without that file. */
  expectation_errors?: ExpectationError[];
  findings: Finding[];
  outcome: Outcome;
}

export type RelationKind =
  'request' | 'discovery' | 'activation' | 'parent' | 'scope' | 'resource' | 'artifact' | 'outcome';

/** Why an event belongs to a run. The last five are the rules of attribution, strongest first. */
export type RelationBasis =
  | 'same_turn'
  | 'same_session'
  | 'instruction_read'
  | 'inherited'
  | 'source_link'
  | 'skill_path'
  | 'declared'
  | 'descendant'
  | 'active_scope';

/** The link between an event and a run. The link has a grade of its own, apart from the event's. */
export interface Relationship {
  run_id: string;
  event_id: string;
  kind: RelationKind;
  basis: RelationBasis;
  grade: Grade;
}

export interface Session {
  agent: string;
  session_id: string;
  /** On a team server, the name of the token that sent it. */
  sender?: string;
  agent_version: string | null;
  project: string | null;
  /** As on a run. An engine may leave it out. */
  repository?: string | null;
  forked_from: string | null;
  started_at: string;
  ended_at: string;
  model: string | null;
  tokens: Tokens;
  turns: number;
  channels: Channel[];
  /** Null when no channel of the session lists skills. */
  skills_offered: string[] | null;
  /** The offered skills that were listed without a description. */
  skills_undescribed: string[];
}
