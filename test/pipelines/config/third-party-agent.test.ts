import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { availablePlugins } from '../../../pipelines/config/load.js';
import { loginUnit } from '../../../ui/cli/service/at-login.js';
import { ROOT, Sandbox } from '../../support/sandbox.js';
import { failure, PIPELINE } from './support.js';

const AGENT = `({ definePlugin, z }, { hookFormat, startSession, endTurn, fingerprintOf }) => {
  const format = hookFormat({
    agent: 'acme',
    version: 1,
    capabilities: { stages: ['activation'], exit_codes: false, turn_ends: true, blind_spots: [] },
    ignored: [],
    marks: (payload) => payload.acme === true,
    place: () => ({}),
    readers: {
      SessionStart: startSession,
      Skill: ({ payload, emit }) => {
        const skill = payload.name;
        emit(skill, { type: 'skill.activated', skill, mode: 'user' });
        emit(skill, { type: 'instruction.loaded', skill, fingerprint: fingerprintOf(payload.text) });
      },
      Stop: endTurn('completed'),
    },
  });
  return definePlugin({
    kind: 'adapter',
    type: 'acme',
    description: 'Reads Acme.',
    config: z.strictObject({}),
    variables: { ACME_HOME: 'path', ACME_DB: 'verbatim' },
    create: () => ({ formats: [format], agent: { name: 'acme', title: 'Acme', traits: {}, sessionFolders: () => [] } }),
  });
}`;

const IMPORTING = `import * as main from 'skill-runtime-intelligence';
import * as agents from 'skill-runtime-intelligence/agents';
export default (${AGENT})(main, agents);`;

function boxWith(plugin) {
  const box = new Sandbox();
  box.write('.skill-runtime/acme.mjs', plugin);
  box.write(
    '.skill-runtime/sri.config.yaml',
    'plugins: [./acme.mjs]\nadapters: { acme: {} }\npipelines: { main: { receivers: [] } }',
  );
  return box;
}

test.each([
  ['is handed the entry point', `export default ${AGENT}`],
  ['imports the entry point', IMPORTING],
])(
  'an agent that %s runs beside the built-in ones',
  async (_, plugin) => {
    const box = boxWith(plugin);
    if (plugin === IMPORTING) {
      fs.mkdirSync(path.join(box.state, 'node_modules'));
      fs.symlinkSync(ROOT, path.join(box.state, 'node_modules/skill-runtime-intelligence'), 'junction');
    }
    const payloads = ['SessionStart', 'Skill', 'Stop'].map((hook_event_name) =>
      JSON.stringify({ acme: true, hook_event_name, session_id: 's', name: 'invoice', text: 'Bill them.' }),
    );
    await box.json('import', box.write('hooks.jsonl', `${payloads.join('\n')}\n`));
    expect(await box.json('runs')).toMatchObject([{ agent: 'acme', skill: 'invoice' }]);
    expect((await box.json('agents')).map(({ agent }) => agent)).toEqual(expect.arrayContaining(['codex', 'acme']));
  },
  60_000,
);

test('the variables that agents declare reach the login unit, and no others', async () => {
  const { host } = boxWith(`export default ${AGENT}`);
  const env = { ACME_HOME: 'acme', ACME_DB: 'a.db', CODEX_HOME: '~/codex', ACME_TOKEN: 'hidden' };
  const { text } = loginUnit({ ...host, env }, [], '', await availablePlugins({ host }), 'linux');
  expect(text.match(/(?<=Environment=).*/g)?.map((line) => JSON.parse(line))).toEqual([
    `ACME_HOME=${path.resolve('acme')}`,
    'ACME_DB=a.db',
    'CODEX_HOME=~/codex',
  ]);
});

test('variables in another form are refused', async () => {
  const files = { 'acme.mjs': `export default ${AGENT.replace("'verbatim'", 'true')}` };
  expect((await failure(`plugins: [./acme.mjs]\n${PIPELINE}`, {}, files)).message).toContain('valid "variables"');
});
