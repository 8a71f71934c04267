// The fixed sets of values that all layers share: stages, grades, channels, verdicts and the like.
/** Every stage of a run, for `capabilities.stages`. A release may add to the list. */
export const STAGES = [
  'request',
  'discovery',
  'activation',
  'instructions',
  'resources',
  'execution',
  'artifacts',
  'outcome',
] as const;
export type Stage = (typeof STAGES)[number];
export type StageStatus = 'observed' | 'failed' | 'not_observed' | 'unsupported';

export const GRADES = ['observed', 'derived', 'inferred', 'experimental'] as const;
export type Grade = (typeof GRADES)[number];

/** In order of precedence: official channels lead, and the transcript fills what they cannot show. */
export const CHANNELS = ['hook', 'otel', 'api', 'transcript', 'import', 'workspace'] as const;
export type Channel = (typeof CHANNELS)[number];

export const VERDICTS = ['failed', 'incomplete', 'needs_review', 'ok'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** Whether the agent did what the skill asks. A run that is `unchecked` is never shown as a pass. */
export const ADHERENCES = ['followed', 'deviated', 'unchecked'] as const;
export type Adherence = (typeof ADHERENCES)[number];

/** What a command is for. `check` is a project's own task that may do any of the others, such as `make check`. */
export const COMMAND_PURPOSES = ['test', 'lint', 'typecheck', 'build', 'check'] as const;
export type CommandPurpose = (typeof COMMAND_PURPOSES)[number];

export const FILE_KINDS = ['test', 'source', 'document', 'other'] as const;
export type FileKind = (typeof FILE_KINDS)[number];

export const SUBAGENT_ROLES = ['implement', 'review', 'explore', 'other'] as const;
export type SubagentRole = (typeof SUBAGENT_ROLES)[number];

/** What a reviewing subagent looks at. `whole` is a last review of all the work. */
export const REVIEW_FOCUSES = ['spec', 'quality', 'security', 'performance', 'whole'] as const;
export type ReviewFocus = (typeof REVIEW_FOCUSES)[number];

/** The facts about a process that a format may or may not show. */
export const PROCESS_FACTS = ['subagents', 'question_tools', 'closing_questions', 'todos', 'command_purposes'] as const;
export type ProcessFact = (typeof PROCESS_FACTS)[number];

export const ACTIVATION_MODES = ['tool', 'user', 'preload', 'instruction_read', 'unknown'] as const;
export type ActivationMode = (typeof ACTIVATION_MODES)[number];

export const CALL_STATUSES = ['denied', 'failed', 'ok', 'unknown'] as const;
export type CallStatus = (typeof CALL_STATUSES)[number];

/**
 * Where an event's time came from, best first: the record itself, the moment that it arrived live,
 * a neighbouring record, or the file (which gives an order, but no clock).
 */
export const TIME_SOURCES = ['record', 'received', 'neighbour', 'file'] as const;
export type TimeSource = (typeof TIME_SOURCES)[number];

export const stageTitle = (stage: Stage): string => stage.charAt(0).toUpperCase() + stage.slice(1);
