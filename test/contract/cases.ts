// What the contract kit needs to try each built-in plugin, by kind and type. An agent with recordings under
// test/fixtures/TYPE needs no entry, and nor does an engine.
import fs from 'node:fs';
import path from 'node:path';
import type { Forwarder } from '../../core/plugin/exporter.js';
import { socketPath } from '../../core/util/sockets.js';
import { sampleInput, sampleRuns } from '../../core/test-kit/sample-session.js';
import { pack } from '../../plugins/adapters/exported-runs/packing.js';
import { liveTelemetryFormat } from '../../plugins/adapters/traces/profile-format.js';
import { BUILT_INS } from '../../plugins/builtins.js';
import { forwardExporter } from '../../plugins/exporters/forward/index.js';
import { frame } from '../../plugins/receivers/hooks/message.js';
import { acknowledged } from '../../plugins/receivers/hooks/socket.js';
import { recordsOf } from '../../plugins/receivers/otlp/records.js';
import { SERIALIZERS, span } from '../plugins/receivers/otlp/support.js';
import { mockServer } from '../support/forwarding.js';
import { toolEnd } from '../support/hooks.js';
import { readLake } from '../support/lake.js';
import { answer, backend } from '../support/otlp-backend.js';
import { mockModel } from '../support/mock-model.js';
import { FIXTURES, Sandbox } from '../support/sandbox.js';
import { envelope } from '../support/service.js';

const adapters = (...types) => BUILT_INS.filter(({ kind, type }) => kind === 'adapter' && types.includes(type));
const copy = (from, to) => fs.cpSync(path.join(FIXTURES, from), to, { recursive: true });

/** A `send` for a receiver of HTTP. */
const posting = (route, body) => async (receiver, intake) => {
  const { handle } = receiver.routes.find((each) => each.path === route);
  return (await handle({ contentType: 'application/json', body: Buffer.from(body) }, intake)).status === 200;
};

/** For an exporter whose `path` lies in a folder. While it is down, a file stands in that folder's place. */
function inFolder(name, read) {
  const folder = path.join(new Sandbox().home, 'out');
  const target = path.join(folder, name);
  return {
    config: { path: target },
    delivered: () => (fs.existsSync(target) ? read(target) : []),
    setDown: (down) => (down ? fs.writeFileSync(folder, '') : fs.rmSync(folder)),
  };
}

const EVENTS = [
  envelope('turn.started', { payload: { prompt: 'Make a CANARY' } }),
  envelope('skill.activated', { payload: { mode: 'tool' }, project: '/work/site' }),
  envelope('resource.executed', { payload: { path: 'scripts/fill.py', exit_code: 2 } }),
  envelope('tool.completed', { payload: { tool: 'shell', command: 'echo CANARY > a.txt' } }),
  envelope('turn.completed'),
];

const TRACE = SERIALIZERS['application/json'].span.serializeRequest([
  span({ attributes: { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.skill.name': 'pdf', note: 'a CANARY' } }),
] as never) as Uint8Array;

const qoderCall = { tool_name: 'Bash', tool_input: { command: 'echo CANARY' }, tool_use_id: 'c2' };
const QODER_HOOKS = [
  { hook_event_name: 'UserPromptSubmit', prompt: 'Prune the CANARY' },
  { hook_event_name: 'PostToolUse', tool_name: 'Skill', tool_input: { skill: 'prune' }, tool_use_id: 'c1' },
  { hook_event_name: 'PreToolUse', ...qoderCall },
  { hook_event_name: 'PostToolUseFailure', ...qoderCall, error: 'CANARY has flown' },
  { hook_event_name: 'Stop' },
].map((payload) => ({ session_id: 's', cwd: '/p', ...payload }));

export const CASES = {
  receiver: {
    sessions: () => ({
      adapters: adapters('claude-code'),
      prepare: ({ host }) => copy('claude-code/subagent/home', host.home),
    }),
    skills: () => ({
      adapters: adapters('claude-code'),
      prepare: ({ host }) => copy('claude-code/project', host.home),
    }),
    hooks: () => {
      const body = Buffer.from(JSON.stringify(toolEnd({ project: '/p' }, 1)));
      const message = frame({ format: 'claude-code-hooks', stamp: 1e15, body });
      return {
        adapters: adapters('claude-code'),
        send: (_receiver, _intake, { paths }) => acknowledged(socketPath(paths.state, 'hook'), message, 9000),
      };
    },
    otlp: () => ({
      adapters: adapters('claude-code'),
      send: posting('/v1/logs', fs.readFileSync(path.join(FIXTURES, 'claude-code/clean/otlp/logs-01.json'))),
    }),
    events: () => ({ adapters: adapters('events'), send: posting('/api/events', JSON.stringify(EVENTS)) }),
    forward: () => ({
      adapters: adapters('forwarded'),
      send: posting('/api/forward', JSON.stringify({ version: 1, parcels: [{ events: sampleInput().events }] })),
    }),
    workspace: () => {
      const ended = { agent: 'claude-code', ended_at: new Date().toISOString(), project: new Sandbox().project };
      const run = { ...sampleRuns()[0], ...ended, checks: [{ kind: 'output', strength: 'required', target: 'a.md' }] };
      return {
        adapters: adapters('claude-code'),
        send: (receiver, intake) => receiver.follow([run], intake).then(() => true),
      };
    },
  },
  adapter: {
    qoder: () => ({ samples: [{ format: 'qoder-hooks', records: QODER_HOOKS }] }),
    events: () => ({ samples: [{ format: 'events', records: EVENTS }] }),
    forwarded: () => {
      const events = sampleInput().events.map((event) => ({ ...event, prompt: 'CANARY' }));
      return { samples: [{ format: 'forwarded', records: [{ events }] }] };
    },
    traces: () => ({
      // Its own format only declares. The reading is a profile's.
      create: () => ({ formats: [liveTelemetryFormat()] }),
      samples: [{ format: 'traces', records: [...recordsOf(JSON.parse(Buffer.from(TRACE).toString()))] }],
    }),
    'exported-runs': () => {
      const events = sampleInput().events.map((event) => ({ ...event, prompt: 'CANARY' }));
      const attributes = { 'skill.runtime.export': 1, note: 'CANARY', ...pack({ events })[0].attributes };
      return { samples: [{ format: 'exported-runs', records: [{ attributes }] }] };
    },
  },
  redactor: {
    secrets: () => ({ samples: [`/keys/ghp_${'a1B2'.repeat(9)}`, 'https://dev:hunter2@example.com/a'] }),
    patterns: () => ({ config: { match: ['ACME-\\d+'] }, samples: ['notes/ACME-12.md'] }),
    exclude: () => ({ config: { projects: ['/clients/*'] }, samples: ['/clients/acme/site'] }),
  },
  engine: {},
  explainer: {
    rules: () => ({}),
    openai: async () => ({ config: { endpoint: (await mockModel()).endpoint, model: 'small' } }),
  },
  exporter: {
    jsonl: () => inFolder('runs.jsonl', (file) => fs.readFileSync(file, 'utf8').match(/(?<="id":")r_\w+/g)),
    // The kit gives runs, so each stands for one parcel here.
    forward: async () => {
      const server = await mockServer();
      const token_file = new Sandbox().write('token', 'sri_token');
      return {
        config: { servers: [server.url], token_file },
        create(config, services) {
          const forwarder = forwardExporter.create(config, services) as Forwarder;
          const parcelOf = ({ agent, id }) => ({ session: { agent, session_id: id }, events: [] });
          return { export: (runs, signal) => forwarder.forward(server.url, runs.map(parcelOf), signal) };
        },
        delivered: () => server.parcels.map(({ session }) => session.session_id),
        setDown: (down) => (server.status = down ? 503 : 200),
      };
    },
    parquet: () => inFolder('lake', async (lake) => (await readLake(lake, 'from runs')).map(({ id }) => id)),
    otlp: async () => {
      const sink = await backend();
      return {
        config: { endpoint: sink.url },
        delivered: () => sink.roots().map((span) => span.attributes['skill.runtime.run_id']),
        setDown: (down) => (sink.otherwise = answer(down ? 503 : 200)),
      };
    },
  },
};
