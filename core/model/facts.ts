// The allow-list of facts that an event can hold. A field that is not named here cannot be stored or exported.
import { z } from 'zod';
import { expectationSchema } from './expectation-schema.js';
import { LINE_WORDS, NAME, PATH, SKILL_NAME } from './name-patterns.js';
import { ACTIVATION_MODES, CALL_STATUSES, COMMAND_PURPOSES, REVIEW_FOCUSES, SUBAGENT_ROLES } from './vocabulary.js';

export { NAME, PATH, SKILL_NAME };

const name = z.string().regex(NAME);
const skill = z.string().regex(SKILL_NAME);
const path = z.string().regex(PATH);
const paths = z.array(path).optional();
const digest = z.string().regex(/^[0-9a-f]*$/);
const count = z.int().nonnegative();
const flag = z.boolean().optional();

/** What is kept of a skill's text as the agent received it. Lines are counted from the start of that text. */
const skillCopy = z.object({
  dir: path.optional(),
  digest,
  extractor_version: count,
  /** The bundled files that the text seems to name. */
  files: z.array(path),
  expectations: z.array(expectationSchema),
  line_words: z.string().regex(LINE_WORDS).optional(),
});

export type SkillCopy = z.infer<typeof skillCopy>;

/** One simple command of a command line, or the whole effect of a file tool. */
export const stepSchema = z.object({
  program: name.optional(),
  /** Leading operands: known subcommands as text, any other word as `#` and a 12-bit hash. */
  words: z.array(name).optional(),
  flags: z.array(name).optional(),
  /** The file in command position or under an interpreter. */
  script: path.optional(),
  /** Files whose content was shown to the agent. */
  reads: paths,
  writes: paths,
  /** Other files that the command was given. */
  uses: paths,
  /**
   * What the call's exit code proves of this step. Absent: the code is the step's own. `shared`: only success is
   * the step's own, as in `a && b`. `masked`: nothing, as behind a pipe or `|| true`. `relayed`: success and failure
   * are its own but the number is not, as under `xargs` or before `|| exit 1`.
   */
  exit: z.enum(['shared', 'masked', 'relayed']).optional(),
  /** Ran only if a command before it succeeded. */
  guarded: flag,
  /** Ran only if `cd` could enter these folders. */
  entered: paths,
  /** Ran code given on the command line, which may have touched any file. */
  inline_code: flag,
  /** The files that its inline code may import or start. */
  imports: paths,
  purpose: z.enum(COMMAND_PURPOSES).optional(),
});

/**
 * Present where the source is a tree of spans. The event's `call_id` is then its span's id, and a run holds only
 * what lies below its skill's span. `nanos` is the part of the event's time below a millisecond.
 */
const span = z.object({ parent_id: name.optional(), nanos: count.optional() }).optional();

/** For a trace: the field that names the skill, and the service that wrote it. */
const assertion = { span, asserted_by: name.optional(), service: name.optional() };

/**
 * Who provides a skill, where the agent says. `maybe_builtin`: the agent does not say, and one of its built-in commands
 * has the name, so there is a run only if something else shows a skill.
 */
const provider = z.enum(['plugin', 'other', 'maybe_builtin']).optional();
export type Provider = NonNullable<z.infer<typeof provider>>;

const call = {
  span,
  tool: name.optional(),
  steps: z.array(stepSchema).optional(),
  /** Relative paths were resolved against a directory that may not be the one that the command ran in. */
  cwd_assumed: flag,
  /** The channel withheld the call's arguments. */
  opaque: flag,
  /** The call reads a SKILL.md in a traced agent that may have no other way to load a skill. */
  may_load: flag,
  /** The source's own link from the call to a skill. */
  skill: skill.optional(),
  /** The call dispatches a subagent. `type` is the agent's name for that kind of subagent. */
  subagent: z
    .object({
      type: name.optional(),
      role: z.enum(SUBAGENT_ROLES),
      focus: z.enum(REVIEW_FOCUSES).optional(),
      /** The subagent is to fix earlier work, such as what a reviewer found. */
      fixes: flag,
    })
    .optional(),
  /** The call asks the user a question, or for approval. Its result is the reply. */
  question: flag,
  /** The call changes the to-do list. `completed`: the list then has an item that is marked as done. */
  todo: z.enum(['updated', 'started', 'completed']).optional(),
};

const fact = <Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type> } & Shape> => z.object({ type: z.literal(type), ...shape });

const ending = z.enum(['completed', 'interrupted', 'failed']);

export const factSchema = z.discriminatedUnion('type', [
  /** `worktree` is one that the agent made for the session. */
  fact('session.started', { forked_from: name.optional(), worktree: z.object({ path, repository: path }).optional() }),
  fact('session.ended', {}),
  /** `command` is the slash command typed, if any. `automatic` turns are started by the agent, not by the user. */
  fact('turn.started', { prompt_hash: digest.optional(), command: name.optional(), automatic: flag }),
  /** In a subagent's thread, this is the subagent's stop. `question`: the last message asks the user something. */
  fact('turn.ended', { status: ending, question: flag }),
  /** A subagent began. The event's `thread_id` is the subagent's. */
  fact('thread.started', { parent_thread_id: name.optional(), parent_turn_id: name.optional() }),
  fact('skills.offered', {
    skills: z.array(
      z.object({
        name: skill,
        dir: path.optional(),
        undescribed: flag,
        /** The agent marked the description as cut short. */
        cut: flag,
        /** Stands for the description as listed, where the list shows where it begins and ends. */
        description: z.object({ length: count, hash: digest }).optional(),
      }),
    ),
    /** The size of the list as the model received it. */
    characters: count.optional(),
  }),
  /** An attempt whose result is not known yet. `skill` is absent where the channel hides the name. */
  fact('skill.requested', { skill: skill.optional(), provider, ...assertion }),
  /** `label`: no load was seen, but the span, or its whole trace, is marked as the skill's work. */
  fact('skill.activated', {
    skill: skill.optional(),
    mode: z.enum(ACTIVATION_MODES),
    dir: path.optional(),
    provider,
    label: z.enum(['span', 'trace']).optional(),
    ...assertion,
  }),
  fact('skill.failed', {
    skill: skill.optional(),
    mode: z.enum(ACTIVATION_MODES),
    reason: z.enum(['unknown_skill', 'barred', 'not_active', 'denied', 'malformed', 'unreadable', 'error']),
    provider,
    ...assertion,
  }),
  /** The agent's own guess that a skill is in use. Corroborates a run, and never opens one. */
  fact('skill.suspected', { skill }),
  /** The skill's text reached the model. `forked`: in a subagent made for it, on behalf of the parent thread. */
  fact('instruction.loaded', {
    skill: skill.optional(),
    dir: path.optional(),
    fingerprint: digest.optional(),
    copy: skillCopy.optional(),
    forked: flag,
  }),
  fact('tool.started', call),
  fact('tool.completed', {
    ...call,
    status: z.enum(CALL_STATUSES),
    exit_code: z.int().optional(),
    /** Short hashes of the files that the output reports as unreadable, and of the folders that `cd` could not enter. */
    unreadable: z.array(digest).optional(),
    /** The output's fingerprint, where the call showed a SKILL.md or a part of it. `copy` needs its start. */
    fingerprint: digest.optional(),
    copy: skillCopy.optional(),
    child_thread_id: name.optional(),
    /** A call is `denied` for many reasons. This says that the user refused it. */
    refused: flag,
    /** What the summary lines of test runners, linters and compilers in the output say. */
    summaries: z.array(z.object({ purpose: z.enum(COMMAND_PURPOSES), passed: z.boolean() })).optional(),
  }),
  /** An edit that may have been refused without a record of its own. */
  fact('edit.attempted', { paths: z.array(path) }),
  /** `input_tokens` includes the cached ones. `skill` is the agent's own tag: the latest skill that it loaded. */
  fact('model.responded', {
    response_id: name.optional(),
    model: name.optional(),
    input_tokens: count.optional(),
    cached_tokens: count.optional(),
    output_tokens: count.optional(),
    skill: skill.optional(),
    provider,
    span,
  }),
  /** A span of no other kind, kept for its place in the tree. A `status` also ends a call that another record began. */
  fact('span.recorded', { span, status: z.enum(CALL_STATUSES).optional(), exit_code: z.int().optional() }),
  /** The state of a declared output file after the turn. */
  fact('artifact.inspected', { skill, path, exists: z.boolean(), changed: z.boolean(), size: count.optional() }),
  /** The result from an outside verifier. */
  fact('outcome.verified', { skill: skill.optional(), passed: z.boolean(), by: skill }),
]);

export type Step = z.infer<typeof stepSchema>;
export type Subagent = NonNullable<z.infer<typeof call.subagent>>;
export type Fact = z.infer<typeof factSchema>;
export type FactType = Fact['type'];
/** The fact of one type, as in `FactOf<'tool.completed'>`. */
export type FactOf<Type extends FactType> = Extract<Fact, { type: Type }>;
/** Why a call or the loading of a skill failed. */
export type FailureReason = FactOf<'skill.failed'>['reason'];
/** How a tool call ended. */
export type Ending = z.infer<typeof ending>;
