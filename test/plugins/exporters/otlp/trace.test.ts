import { expect, test } from 'vitest';
import { sampleRuns } from '../../../../core/test-kit/sample-session.js';
import type { RunDetail, TimelineEntry } from '../../../../core/model/run-detail.js';
import { tracesUrl } from '../../../../plugins/exporters/otlp/endpoint.js';
import { spansOfRun } from '../../../../plugins/exporters/otlp/trace.js';
import { withRuntime } from '../../../support/in-process.js';
import { answer, backend, exportTo, importEvents } from '../../../support/otlp-backend.js';
import { Sandbox } from '../../../support/sandbox.js';
import { envelope } from '../../../support/service.js';

async function traceOf(agent, scenario) {
  const sink = await backend();
  const [run] = await withRuntime(new Sandbox().lay(agent, scenario), async ({ ask }) => {
    await ask('scan', {});
    await exportTo(ask, sink.url);
    return ask('runs', {});
  });
  expect(sink.roots()).toHaveLength(1);
  const spans = sink.spans();
  expect(new Set(spans.map((span) => span.span_id)).size).toBe(spans.length);
  for (const span of spans.filter((each) => each.parent_span_id)) {
    const parent = spans.find((other) => other.span_id === span.parent_span_id && other.trace_id === span.trace_id);
    expect([span.start_ns >= parent.start_ns, span.end_ns <= parent.end_ns], span.name).toEqual([true, true]);
  }
  return { run, spans, root: sink.roots()[0] };
}

test('a failed run is a root of its real duration, with the error on the step that failed', async () => {
  const { run, spans, root } = await traceOf('claude-code', 'script-fails');
  expect(root).toMatchObject({
    name: `skill ${run.skill}`,
    status: 'error',
    resource: { 'service.name': 'claude-code' },
  });
  expect(Number(BigInt(root.end_ns) - BigInt(root.start_ns)) / 1e6).toBe(run.duration_ms);
  expect(root.attributes).toMatchObject({
    'gen_ai.skill.name': run.skill,
    'gen_ai.usage.input_tokens': run.tokens.input,
    'skill.runtime.verdict': 'failed',
    'skill.runtime.first_boundary': 'resources',
    'skill.runtime.grade': 'observed',
    'skill.runtime.version': run.version?.digest,
  });
  const told = (name) => root.events.flatMap((event) => event.attributes[`skill.runtime.${name}`] ?? []).sort();
  expect(told('check.target')).toEqual(run.checks.map((check) => check.target).sort());
  expect(told('finding.code')).toEqual(run.findings.map((finding) => finding.code).sort());
  // For backends that drop events.
  expect(root.attributes['skill.runtime.findings']).toEqual(
    run.findings.map(({ code, message }) => `${code}: ${message}`),
  );
  expect(root.attributes['skill.runtime.checks']).toHaveLength(run.checks.length);
  expect(root.attributes['skill.runtime.checks']).toContainEqual(
    expect.stringMatching(/^satisfied: .* \(SKILL.md:\d+\)$/),
  );
  const script = run.resources.find((use) => use.status === 'failed');
  expect(spans.filter((span) => span !== root && span.status === 'error').map((span) => span.attributes)).toMatchObject(
    [
      {
        'gen_ai.skill.resource.name': script?.path,
        'process.exit.code': script?.exit_code,
        'skill.runtime.stage': 'resources',
      },
    ],
  );
  expect(spans.filter((span) => span.name.startsWith(`load ${run.skill}`))).toHaveLength(1);
});

test('an unchecked run has no OK status, and a long run keeps its highlights', () => {
  const [story] = sampleRuns() as [RunDetail];
  const call = story.timeline.find(({ tool }) => tool) as TimelineEntry;
  const timeline = Array.from({ length: 1500 }, (_, at) => ({
    ...call,
    id: `e${at}`,
    highlight: at === 1499 ? 'subagent' : null,
  }));
  const sketch = (fields) => spansOfRun({ ...story, verdict: 'ok', ...fields }, { revisions: {}, evidence: {} });
  expect(sketch({ adherence: 'followed' })[0]?.status).toBeDefined();
  const friction = { ...story.friction, refusals: 2 };
  const [root, ...spans] = sketch({
    adherence: 'unchecked',
    unchecked_reason: 'text_unknown',
    friction,
    turns: 3,
    timeline,
  });
  expect(root?.status).toBeUndefined();
  expect(root?.attributes).toMatchObject({
    'skill.runtime.adherence': 'unchecked',
    'skill.runtime.unchecked_reason': 'text_unknown',
    'skill.runtime.friction.refusals': 2,
    'skill.runtime.turns': 3,
  });
  expect(spans.at(-1)).toMatchObject({ id: 'e1499', attributes: { 'skill.runtime.highlight': 'subagent' } });
});

test("a subagent's calls lie below its span", async () => {
  const { spans } = await traceOf('codex', 'subagent-inherits');
  const subagent = spans.find((span) => span.attributes['gen_ai.operation.name'] === 'invoke_agent');
  expect(spans.filter((span) => span.parent_span_id === subagent.span_id).length).toBeGreaterThan(0);
});

test('a very long run stays within what backends take, keeps its failure, and still comes back whole', async () => {
  const [box, other, sink] = [new Sandbox(), new Sandbox(), await backend(answer(200), answer(429))];
  const call = (at) =>
    envelope(at === 1499 ? 'tool.failed' : 'artifact.written', {
      payload: { tool: 'Write', path: `/${'deep/'.repeat(180)}${at}.txt` },
    });
  const runs = await withRuntime(box, async ({ ask }) => {
    await importEvents(box, ask, [envelope('skill.activated'), ...Array.from({ length: 1500 }, (_, at) => call(at))]);
    await exportTo(ask, sink.url, { patience_ms: 30_000 });
    return ask('runs', {});
  });
  const spans = sink.spans();
  expect(sink.requests.length).toBeGreaterThan(2);
  expect(new Set(spans.map((span) => span.span_id)).size).toBe(spans.length);
  expect(sink.roots()[0].attributes['skill.runtime.omitted_spans']).toBe(501);
  expect(spans.filter((span) => span.parent_span_id && span.status === 'error')).toHaveLength(1);
  expect(Math.max(...sink.requests.map(({ body }) => body.length))).toBeLessThan(1.5e6);
  const values = spans.flatMap((span) => Object.values(span.attributes));
  expect(values.filter((value) => Buffer.byteLength(String(value)) > 2048)).toEqual([]);
  await withRuntime(other, async ({ ask }) => {
    await ask('import', { profile: 'otlp', paths: sink.taken().map(({ body }, at) => other.write(`${at}.pb`, body)) });
    expect(await ask('runs', {})).toEqual(runs);
  });
});

test('the endpoint follows the standard variables', () => {
  const general = { OTEL_EXPORTER_OTLP_ENDPOINT: 'https://a.example/otlp' };
  const both = { ...general, OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: 'https://b.example/in' };
  expect(tracesUrl(undefined, general).href).toBe('https://a.example/otlp/v1/traces');
  expect(tracesUrl(undefined, both).href).toBe('https://b.example/in');
  expect(tracesUrl('https://c.example', both).href).toBe('https://c.example/v1/traces');
  expect(() => tracesUrl(undefined, {})).toThrow('No OTLP endpoint');
  expect(() => tracesUrl('c.example:4318', {})).toThrow('not an http or https URL');
  expect(() => tracesUrl(undefined, { ...general, OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc' })).toThrow('gRPC');
});
