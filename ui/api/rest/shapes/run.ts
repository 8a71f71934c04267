import { z } from 'zod';
import { factSchema, stepSchema } from '../../../../core/model/facts.js';
import { EXPECTATION_KINDS, STRENGTHS } from '../../../../core/model/skill.js';
import { ACTIVATION_MODES, CALL_STATUSES, TIME_SOURCES } from '../../../../core/model/vocabulary.js';
import { FACT_BASES } from '../../../../core/store/read/event-detail.js';
import { channel, count, grade, instant, maybeText, stage, text, verdict } from './common.js';

const status = z.enum(CALL_STATUSES);
const tokens = z.object({ input: count, cached: count, output: count });
const eventIds = z.array(text);
const timeSource = z.enum(TIME_SOURCES);

export const expectation = { kind: z.enum(EXPECTATION_KINDS), target: text, strength: z.enum(STRENGTHS), line: count };

const check = z.object({
  ...expectation,
  file: text,
  status: z.enum(['satisfied', 'violated', 'needs_review', 'not_evaluable']),
  verb: text,
  evaluable: z.boolean(),
  reason: text,
  evidence: eventIds,
});

const finding = z.object({
  code: text,
  verdict,
  stage: stage.nullable(),
  target: maybeText,
  message: text,
  grade,
  evidence: eventIds,
});

export const runShape = z
  .object({
    id: text,
    skill: text,
    agent: text,
    agent_version: maybeText,
    session_id: text,
    thread_id: maybeText,
    turn_id: maybeText,
    sender: text.optional(),
    project: maybeText,
    started_at: instant,
    ended_at: instant,
    duration_ms: z.number().nullable(),
    model: maybeText,
    tokens,
    prompt_hash: maybeText,
    loaded: z.boolean(),
    discovery: z
      .object({ state: maybeText, grade, cause: maybeText, cure: maybeText, explanation: maybeText })
      .optional(),
    activation: z.object({
      mode: z.enum(ACTIVATION_MODES),
      grade,
      failed_attempts: z.array(text),
      asserted_by: z.array(text).optional(),
      service: text.optional(),
    }),
    skill_path: maybeText,
    version: z.object({ digest: text, basis: z.enum(['recognised', 'time', 'assumed']) }).nullable(),
    channels: z.array(channel),
    verdict,
    first_boundary: stage.nullable(),
    summary: text,
    stages: z.record(stage, z.enum(['observed', 'failed', 'not_observed', 'unsupported'])),
    tool_calls: count,
    resources: z.array(
      z.object({
        path: text,
        action: z.enum(['read', 'executed']),
        status,
        exit_code: z.number().nullable(),
        event_id: text,
      }),
    ),
    artifacts: z.array(z.object({ path: text, grade, event_id: text })),
    checks: z.array(check),
    findings: z.array(finding),
    outcome: z.object({
      reported: z.enum(['completed', 'interrupted', 'failed', 'open', 'unknown']),
      verification: z.enum(['passed', 'failed', 'stale', 'unknown', 'not_run', 'not_declared']),
      verified_by: maybeText,
    }),
  })
  .meta({ id: 'Run' });

const link = z.object({ kind: text, basis: text, grade });

const source = z.object({ id: text, uri: maybeText, channel, label: text, adapter: text, adapter_version: count });

const timelineEntry = z.object({
  id: text,
  at: instant,
  duration_ms: z.number().nullable(),
  thread_id: maybeText,
  parent_thread_id: maybeText,
  stage,
  label: text,
  tool: maybeText,
  steps: z.array(stepSchema),
  status,
  exit_code: z.number().nullable(),
  grade,
  link,
  evidence: z.array(
    z.object({ event_id: text, type: text, channel, source_id: text, locator: z.number(), time_source: timeSource }),
  ),
});

export const runDetailShape = runShape
  .extend({ timeline: z.array(timelineEntry), sources: z.array(source.extend({ events: count })) })
  .meta({ id: 'RunDetail' });

export const sessionShape = z
  .object({
    agent: text,
    session_id: text,
    agent_version: maybeText,
    project: maybeText,
    sender: text.optional(),
    forked_from: maybeText,
    started_at: instant,
    ended_at: instant,
    model: maybeText,
    tokens,
    turns: count,
    channels: z.array(channel),
    skills_offered: z.array(text).nullable(),
    skills_undescribed: z.array(text),
    runs: z.array(runShape),
  })
  .meta({ id: 'Session' });

export const eventShape = z
  .object({
    id: text,
    type: text,
    occurred_at: instant,
    time_source: timeSource,
    agent: text,
    agent_version: maybeText,
    session_id: text,
    thread_id: maybeText,
    turn_id: maybeText,
    call_id: maybeText,
    project: maybeText,
    payload: factSchema,
    grade,
    basis: z.enum(FACT_BASES),
    channel,
    adapter: text,
    adapter_version: count,
    replayed: z.boolean(),
    locator: z.number(),
    source,
    channels: z.array(z.object({ channel, label: text, event_ids: eventIds })),
    links: z.array(link.extend({ run_id: text })),
    source_unavailable: maybeText,
  })
  .meta({ id: 'Event' });
