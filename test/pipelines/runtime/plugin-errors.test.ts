// Two pipelines, one for each agent. A third-party plugin in Claude Code's fails while the file `broken` exists.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { withRuntime } from '../../support/in-process.js';
import { Sandbox } from '../../support/sandbox.js';

function withPlugin(kind, create) {
  const box = new Sandbox().lay('claude-code', 'clean').lay('codex', 'clean');
  const switchFile = box.write('broken', '');
  const module = box.write(
    'own.mjs',
    `import fs from 'node:fs';
    const broken = () => fs.existsSync(${JSON.stringify(switchFile)});
    const fail = (about) => { if (broken()) throw new Error('no ' + about); };
    export default ({ z }) => ({ kind: '${kind}', type: 'own', description: '', config: z.object({}), create: ${create} });`,
  );
  const pipeline = (agent) => ({ receivers: ['sessions', 'skills'], adapters: [agent], redactors: [], exporters: [] });
  const config = {
    plugins: [module],
    receivers: { sessions: {}, skills: {} },
    adapters: { 'claude-code': {}, codex: {} },
    pipelines: { first: pipeline('claude-code'), second: pipeline('codex') },
  };
  config[`${kind}s`] = { ...config[`${kind}s`], own: {} };
  if (kind === 'engine') Object.assign(config.pipelines.first, { engine: 'own' });
  else config.pipelines.first[`${kind}s`].unshift('own');
  box.write('.skill-runtime/sri.config.yaml', JSON.stringify(config));
  const scan = () =>
    withRuntime(box, async ({ ask, warnings }) => {
      const told = JSON.stringify([await ask('scan', {}), await ask('export', {}), warnings]);
      return { told, agents: (await ask('runs', {})).map(({ agent }) => agent).sort() };
    });
  return { box, scan, mend: () => fs.rmSync(switchFile) };
}

const agent = (parts) => `() => ({ formats: [], agent: { name: 'own', title: 'Own', traits: {}, ${parts} } })`;
const BOTH = ['claude-code', 'codex'];

test.each([
  ['receiver', '() => fail("start")', 'The receiver own could not start: no start', BOTH],
  ['receiver', '() => ({ scan: () => fail("scan") })', 'receiver own', BOTH],
  ['adapter', '() => ({})', 'The adapter own could not start: its create() must give', BOTH],
  ['adapter', agent('sessionFolders: () => fail("folders")'), 'the sessions of own', BOTH],
  ['adapter', agent('sessionFolders: () => [], skills: { find: () => fail("skills") }'), 'the skills of own', BOTH],
  ['redactor', '() => fail("start")', 'The redactor own could not start', ['codex']],
  ['engine', '() => ({ version: 1, reconstruct: () => fail("runs") })', 'The engine own failed', ['codex']],
  ['exporter', '() => fail("start")', 'The exporter own could not start', BOTH],
  ['exporter', '() => ({ export: () => fail("export") })', /"own".*no export|own.*failed/, BOTH],
])('the %s made by %s is named, and the rest goes on', async (kind, create, naming, working) => {
  const { told, agents } = await withPlugin(kind, create).scan();
  expect(told).toMatch(naming);
  expect(agents).toEqual(working);
});

test.each([
  ['throws', '(text) => fail(text) ?? text'],
  ['returns nothing', '(text) => (broken() ? undefined : text)'],
  ['is async', '(text) => (broken() ? Promise.reject(new Error(text)) : text)'],
])('a redactor that %s lets nothing through, and nothing is lost once it works', async (_, redact) => {
  const { box, scan, mend } = withPlugin('redactor', `() => ({ redact: ${redact} })`);
  const { told, agents } = await scan();
  expect(told).toContain('the redactor own');
  expect(told).not.toContain('watering-plan');
  expect(agents).toEqual(['codex']);
  expect(await box.placesHolding(path.join('.claude', 'skills'))).toEqual([]);
  mend();
  expect((await scan()).agents).toEqual(BOTH);
});

test('the matrix and the graph describe the running config', async () => {
  const { box } = withPlugin('redactor', '() => ({ redact: (text) => text })');
  const [matrix, graph] = await withRuntime(box, ({ ask }) => Promise.all([ask('capabilities', {}), ask('graph', {})]));
  expect(matrix).toEqual(await box.json('agents'));
  expect(matrix).toContainEqual(expect.objectContaining({ format: 'codex-hooks', exit_codes: false }));
  expect(graph.pipelines[0]).toMatchObject({ name: 'first', redactors: ['own'], engine: 'lifecycle' });
  expect(graph.mermaid).toContain('"redactor own"');
});
