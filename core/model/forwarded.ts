// The schemas of what one store forwards to another. With those of the facts, they are its allow-list.
import { z } from 'zod';
import type { Event, SessionKey } from './event.js';
import { expectationSchema } from './expectation-schema.js';
import { LINE_WORDS, NAME, PATH } from './name-patterns.js';
import type { Fields } from '../util/json.js';
import { NO_FRONTMATTER, SKILL_SCOPES, SKILL_STATES, type SkillVersion } from './skill.js';
import { CHANNELS, type Channel, PROCESS_FACTS, STAGES, TIME_SOURCES, type TimeSource } from './vocabulary.js';

const name = z.string().regex(NAME);
const path = z.string().regex(PATH);
const digest = z.string().regex(/^[0-9a-f]*$/);
const count = z.int().nonnegative();

const problem = z.object({
  severity: z.enum(['error', 'warning']),
  code: name,
  message: path,
  file: path,
  line: count.nullable(),
  agents: z.array(name).optional(),
});

/** All that the engine needs beside a session's events, and that another machine may not have. */
export const forwardedContextSchema = z.object({
  sightings: z.array(
    z.object({
      name: path,
      scope: z.enum(SKILL_SCOPES),
      project: path.nullable(),
      path,
      real_path: path,
      state: z.enum(SKILL_STATES),
      digest: digest.nullable(),
      since: z.int(),
      unlisted: z.boolean().optional(),
      // The rest tells why an agent that asks for consent did not load a skill.
      seen_at: z.int().optional(),
      per_project: z.boolean().optional(),
      consent: z.object({ enabled: z.boolean(), first_at: z.number(), changed_at: z.number() }).optional(),
      shadowed_by: path.nullable().default(null),
      problems: z.array(problem).default([]),
    }),
  ),
  versions: z.array(
    z.object({
      digest,
      name: path.nullable().default(null),
      extractor_version: count,
      files: z.array(path),
      expectations: z.array(expectationSchema),
      fingerprint: digest,
      templated: z.boolean(),
      line_hashes: digest.optional(),
      line_words: z.string().regex(LINE_WORDS).optional(),
      stated: z
        .object({ changed_at: count, errors: z.array(problem.pick({ file: true, line: true, message: true })) })
        .optional(),
      filled_lines: count.optional(),
    }),
  ),
  capabilities: z.array(
    z.object({
      adapter: name,
      stages: z.array(z.enum(STAGES)),
      exit_codes: z.boolean(),
      turn_ends: z.boolean(),
      process: z.object({ shows: z.array(z.enum(PROCESS_FACTS)).readonly(), since: count }).optional(),
    }),
  ),
  /** The agent's traits as data: its tool names, the folders in which a read loads a skill, and its enable commands. */
  tools: z.array(z.object({ name, own: z.array(name) })),
  read_folders: z.array(z.object({ name: path, path })),
  enable_commands: z.array(z.object({ name: path, command: path })).default([]),
  checkouts: z.array(z.object({ path, repository: path })).optional(),
});

export type ForwardedContext = z.infer<typeof forwardedContextSchema>;

/** A forwarded version has nothing of the frontmatter but its name. */
export const forwardedVersion = (sent: ForwardedContext['versions'][number]): SkillVersion => ({
  ...NO_FRONTMATTER,
  ...sent,
});

export const sessionSchema = z.object({ agent: name, session_id: z.string() });

/** The fields that a forwarded event keeps from its first reading. */
export type Origin = Pick<
  Event,
  'id' | 'adapter' | 'adapter_version' | 'channel' | 'time' | 'time_source' | 'position'
>;

const EVENT_ID = /^[0-9a-f]{16}$/;

const isTextOrNone = (value: unknown): boolean => value == null || typeof value === 'string';

/** Checked by hand and not with a schema, since a server runs this for every event. */
export const hasOrigin = (sent: Fields): sent is Fields & Origin =>
  typeof sent.id === 'string' &&
  EVENT_ID.test(sent.id) &&
  typeof sent.adapter === 'string' &&
  NAME.test(sent.adapter) &&
  typeof sent.adapter_version === 'number' &&
  sent.adapter_version === (sent.adapter_version & 0x7fffffff) &&
  CHANNELS.includes(sent.channel as Channel) &&
  TIME_SOURCES.includes(sent.time_source as TimeSource) &&
  Number.isSafeInteger(sent.position) &&
  [sent.agent, sent.agent_version, sent.thread_id, sent.turn_id, sent.call_id, sent.project].every(isTextOrNone);

/** Minimized events of one session. The context, `grounds`, need only be sent with one of the session's entries. */
export interface ForwardedSession {
  /** Needed only when `grounds` is sent without events. */
  session?: SessionKey;
  events: Event[];
  grounds?: ForwardedContext;
}
