// The envelope of `POST /api/events`. Fields that are not named here are ignored, and so never stored.
import { z } from 'zod';
import { SKILL_NAME } from '../../../core/model/facts.js';
import { ACTIVATION_MODES, CALL_STATUSES, REVIEW_FOCUSES, SUBAGENT_ROLES } from '../../../core/model/vocabulary.js';

export const EVENT_TYPES = [
  'session.started',
  'session.ended',
  'turn.started',
  'turn.completed',
  'turn.interrupted',
  'turn.failed',
  'subagent.started',
  'skill.offered',
  'skill.requested',
  'skill.activated',
  'skill.failed',
  'instruction.loaded',
  'resource.read',
  'resource.executed',
  'tool.started',
  'tool.completed',
  'tool.failed',
  'artifact.written',
  'model.responded',
  'outcome.reported',
  'outcome.verified',
] as const;

const id = z.union([z.string().min(1).max(1000), z.int()]);
const words = z.string().min(1);
const count = z.int().nonnegative();

/** A producer may use the field's name for something of its own, so a value that does not fit is ignored. */
const lenient = <Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> =>
  schema.optional().catch(undefined);

const subagent = z.object({
  type: words.nullish(),
  role: z.enum(SUBAGENT_ROLES).nullish(),
  focus: z.enum(REVIEW_FOCUSES).nullish(),
  description: z.string().nullish().describe('Read for the role and focus where those are left out, and not kept.'),
});

const payload = z.object({
  mode: z.enum(ACTIVATION_MODES).nullish().describe('skill.activated and skill.failed: how it was asked for.'),
  reason: words
    .nullish()
    .describe('skill.failed: unknown_skill, barred, denied, malformed or unreadable. Anything else reads as "error".'),
  prompt: z.string().nullish().describe('turn.started: only a keyed hash of it is kept.'),
  path: words
    .nullish()
    .describe("resource.*: the file, relative to the skill's folder. artifact.written: relative to the project."),
  tool: words.nullish().describe("tool.*: the tool's name."),
  tool_name: words.nullish().describe('Another name for `tool`.'),
  command: z.string().nullish().describe('tool.*: a shell command line. Only its shape is kept.'),
  cwd: words.nullish().describe('tool.*: the folder that the command ran in.'),
  status: words
    .nullish()
    .describe(
      `Calls: ${CALL_STATUSES.join(', ')}. outcome.reported: completed, interrupted or failed. outcome.verified: passed or failed.`,
    ),
  exit_code: z.int().nullish(),
  subagent: lenient(subagent).describe('tool.*: the call dispatches a subagent.'),
  question: lenient(z.boolean()).describe('tool.*: the call asks the user. turn.completed: its last message does.'),
  message: lenient(z.string()).describe('turn.completed: the last message. Read for `question`, and not kept.'),
  todo: lenient(z.enum(['updated', 'started', 'completed'])).describe(
    'tool.*: the call changes the to-do list, or ticks an item off.',
  ),
  refused: lenient(z.boolean()).describe('tool.completed and tool.failed: the user refused the call.'),
  output: lenient(z.string()).describe("tool.*: a command's output. Read for a runner's summary lines, and not kept."),
  passed: z.boolean().nullish().describe('outcome.verified: true unless this or `status` says otherwise.'),
  by: words.nullish().describe("outcome.verified: the verifier's name."),
  parent_thread_id: id.nullish().describe('subagent.started: leave it out for the main thread.'),
  model: words.nullish(),
  input_tokens: count.nullish().describe('With the cached ones.'),
  cached_tokens: count.nullish(),
  output_tokens: count.nullish(),
});

export const envelopeSchema = z
  .object({
    event_id: id.describe('Unique for this producer. An event that is sent again is stored once.'),
    event_type: z.enum(EVENT_TYPES),
    occurred_at: z.iso
      .datetime({ offset: true })
      .nullish()
      .describe('With its zone. The time of arrival is used if it is left out.'),
    session_id: id,
    turn_id: id.nullish(),
    thread_id: id.nullish().describe('The subagent. Leave it out on the main thread.'),
    call_id: id.nullish().describe("Joins a call's start to its end."),
    project: words.nullish().describe('The folder that the session was started in.'),
    skill: z
      .object({
        name: z.string().regex(SKILL_NAME, 'Expected a name, not a sentence'),
        path: words.nullish().describe("The skill's folder."),
      })
      .nullish(),
    source: z
      .object({
        adapter: words.nullish().describe("The producer. It is the run's agent, unless `agent` is given."),
        adapter_version: z.union([words, z.number()]).nullish(),
        agent: words.nullish().describe("Name an agent that sri knows to join that agent's session."),
        collection_mode: words.nullish().describe('Accepted, and not kept.'),
        source_event_id: id.nullish().describe('Accepted, and not kept.'),
      })
      .nullish(),
    evidence: z
      .object({
        grade: z
          .enum(['observed', 'derived', 'inferred'])
          .nullish()
          .describe('An inferred activation supports a run, but opens none.'),
        basis: z.string().nullish().describe('Accepted, and not kept: it is free text.'),
      })
      .nullish(),
    payload: payload.nullish(),
  })
  .meta({ title: 'sri event' });

export type Envelope = z.infer<typeof envelopeSchema>;
