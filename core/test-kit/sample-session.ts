// A made-up session, for the kinds of plugin that take sri's own data: one clean run, and one whose load failed.
import { reconstruct } from '../lifecycle/reconstruct.js';
import { timelineOf } from '../lifecycle/timeline.js';
import type { Draft } from '../model/event.js';
import type { Fact } from '../model/facts.js';
import { CHANNEL_LABELS, type RunDetail } from '../model/run-detail.js';
import { STAGES } from '../model/vocabulary.js';
import { draftFormat } from '../plugin/adapter.js';
import type { EngineInput } from '../plugin/engine.js';
import { readAll } from './run-adapter.js';

const FORMAT = draftFormat({ name: 'sample', agent: 'sample', channel: 'hook' });
const DIR = '/shop/skills/report';
const shell = { tool: 'shell', steps: [{ program: 'total.sh', script: `${DIR}/total.sh`, writes: ['/shop/out.md'] }] };

const FACTS: [turn: string, fact: Fact, call?: string][] = [
  ['t1', { type: 'turn.started' }],
  ['t1', { type: 'skill.activated', skill: 'report', mode: 'tool', dir: DIR }, 'c1'],
  ['t1', { type: 'instruction.loaded', skill: 'report', dir: DIR }, 'c1'],
  ['t1', { type: 'tool.started', ...shell }, 'c2'],
  ['t1', { type: 'tool.completed', ...shell, status: 'ok', exit_code: 0 }, 'c2'],
  ['t1', { type: 'model.responded', model: 'small', input_tokens: 90, output_tokens: 10 }],
  ['t1', { type: 'turn.ended', status: 'completed' }],
  ['t2', { type: 'turn.started' }],
  ['t2', { type: 'skill.failed', skill: 'invoice', mode: 'tool', reason: 'unknown_skill' }, 'c3'],
  ['t2', { type: 'turn.ended', status: 'completed' }],
];

export function sampleInput(): EngineInput {
  const drafts = FACTS.map(
    ([turn_id, fact, call_id], at): Draft => ({
      key: String(at),
      fact,
      session_id: 's1',
      turn_id,
      call_id,
      project: '/shop',
      // Neighbours share a time, as they often do.
      time: Date.UTC(2026, 0, 1, 0, 0, at >> 1),
    }),
  );
  return {
    events: readAll(FORMAT, null, drafts).flatMap(({ events }) => events),
    skills: { sightings: [], versions: new Map() },
    traits: {},
    capabilities: new Map([[FORMAT.name, { stages: STAGES, exit_codes: true, turn_ends: true, blind_spots: [] }]]),
  };
}

export function sampleRuns(): RunDetail[] {
  const input = sampleInput();
  const { runs, relationships } = reconstruct(input);
  const { name: id, channel, version } = FORMAT;
  return runs.map((run) => {
    const linked = relationships
      .filter(({ run_id }) => run_id === run.id)
      .flatMap(({ event_id, ...link }) =>
        input.events.filter((event) => event.id === event_id).map((event) => ({ ...link, event, source: { id } })),
      );
    const source = { id, uri: null, channel, label: CHANNEL_LABELS[channel], adapter: id, adapter_version: version };
    return { ...run, timeline: timelineOf(run, linked), sources: [{ ...source, events: linked.length }] };
  });
}
