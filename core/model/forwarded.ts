// Evidence on its way from one store to another. The schemas are its allow-list, beside that of the facts.
import { z } from 'zod';
import type { Event, SessionKey } from './event.js';
import { NAME, PATH } from './facts.js';
import type { Fields } from '../util/json.js';
import {
  EXPECTATION_KINDS,
  type Expectation,
  SKILL_SCOPES,
  SKILL_STATES,
  STRENGTHS,
  type SkillVersion,
} from './skill.js';
import { CHANNELS, type Channel, STAGES, TIME_SOURCES, type TimeSource } from './vocabulary.js';

const name = z.string().regex(NAME);
const path = z.string().regex(PATH);
const digest = z.string().regex(/^[0-9a-f]*$/);
const count = z.int().nonnegative();

const expectation = z.object({
  kind: z.enum(EXPECTATION_KINDS),
  target: path,
  strength: z.enum(STRENGTHS),
  line: count,
  file: path.optional(),
  action: z.enum(['read', 'execute']).optional(),
  by_script: z.boolean().optional(),
  before: z.array(path).optional(),
} satisfies Record<keyof Expectation, z.ZodType>);

const problem = z.object({
  severity: z.enum(['error', 'warning']),
  code: name,
  message: path,
  file: path,
  line: count.nullable(),
  agents: z.array(name).optional(),
});

/** All that the engine needs beside a session's events, and that another machine may not have. */
export const groundsSchema = z.object({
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
      extractor_version: count,
      files: z.array(path),
      expectations: z.array(expectation),
      fingerprint: digest,
      templated: z.boolean(),
    }),
  ),
  capabilities: z.array(
    z.object({ adapter: name, stages: z.array(z.enum(STAGES)), exit_codes: z.boolean(), turn_ends: z.boolean() }),
  ),
  /** The agent's traits, as data: its names for tools, the folders in which a read loaded a skill, and its cures. */
  tools: z.array(z.object({ name, own: z.array(name) })),
  read_folders: z.array(z.object({ name: path, path })),
  enable_commands: z.array(z.object({ name: path, command: path })).default([]),
});

export type Grounds = z.infer<typeof groundsSchema>;

/** Its frontmatter is not sent. */
export const relayedVersion = (sent: Grounds['versions'][number]): SkillVersion => ({
  name: null,
  description: null,
  license: null,
  compatibility: null,
  allowed_tools: [],
  keys: [],
  ...sent,
});

export const sessionSchema = z.object({ agent: name, session_id: z.string() });

/** What a relayed event keeps of its first reading. */
export type Origin = Pick<
  Event,
  'id' | 'adapter' | 'adapter_version' | 'channel' | 'time' | 'time_source' | 'position'
>;

const EVENT_ID = /^[0-9a-f]{16}$/;

const isTextOrNone = (value: unknown): boolean => value == null || typeof value === 'string';

/** Spelled out, since a server checks it for every event. */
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

/** Minimized events of one session. The grounds need come with only one parcel of it. */
export interface Parcel {
  /** Needed only for grounds that come without events. */
  session?: SessionKey;
  events: Event[];
  grounds?: Grounds;
}
