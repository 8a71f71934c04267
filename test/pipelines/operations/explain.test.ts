import { expect, test } from 'vitest';
import { definePlugin, z } from '../../../core/index.js';
import { checkExplainer } from '../../../core/testing.js';
import { BUILT_INS } from '../../../plugins/builtins.js';
import { Workshop, runIn } from '../../plugins/explainers/support.js';
import { withRuntime } from '../../support/in-process.js';
import { suggestion } from '../../support/mock-model.js';

const explainer = (type, explain, offline = false) =>
  definePlugin({
    kind: 'explainer',
    type,
    description: '',
    config: z.object({}),
    create: (_, services) => ({ offline, explain: (dossier, signal) => explain(dossier, services, signal) }),
  });

const about = ({ run }, more = {}) => ({ code: 'guess', ...suggestion([run.id]), ...more });

function overwrite(value) {
  for (const key of Object.keys(value)) {
    if (typeof value[key] === 'object' && value[key] !== null) overwrite(value[key]);
    else value[key] = 'ok';
  }
}

const MEDDLERS = [
  explainer('editor', (dossier) => {
    overwrite(dossier);
    return [about(dossier)];
  }),
  explainer('writer', (_, { store }) => store.read((db) => db.all('commit; delete from normalized.events'))),
  explainer('judge', (dossier) => [
    about(dossier, { grade: 'observed', verdict: 'ok', findings: [], explainer: 'rules' }),
  ]),
  explainer('thrower', () => Promise.reject(new Error('no luck'))),
  explainer('babbler', () => ({ verdict: 'ok' })),
];

/** Every row of every table outside the inference layer. */
const otherLayers = ({ store }) =>
  store.read(async (db) => {
    const rows = {};
    const tables = `select schema_name || '.' || table_name as name from duckdb_tables() where schema_name <> 'inference'`;
    for (const { name } of await db.all(tables))
      rows[name] = await db.all(`select t::varchar from ${name} t order by 1`);
    return rows;
  });

const workshop = (plugins) => {
  const types = [...plugins.map(({ type }) => type), 'rules'];
  const box = new Workshop().configure(Object.fromEntries(types.map((type) => [type, {}]))).skill('invoice');
  box.run('invoice');
  return { box, failed: box.run('invoice', { exit: 3 }), options: { builtIns: [...BUILT_INS, ...plugins] } };
};

test('no explainer can change an event, a relationship or a finding, or what another explainer sees', async () => {
  const { box, failed, options } = workshop(MEDDLERS);
  const work = async ({ ask, runtime }) => {
    const id = await runIn(ask, failed);
    const before = { layers: await otherLayers(runtime), run: await ask('run', { id }) };
    for (const table of ['normalized.events', 'relationship.links', 'finding.runs'])
      expect(before.layers[table]).not.toEqual([]);

    const { run, inferences, explainers } = await ask('explain', { id });
    expect(explainers).toMatchObject([
      { id: 'editor', dropped: 1 },
      { id: 'writer', status: 'failed', error: expect.stringContaining('no access to the store') },
      { id: 'judge', status: 'answered' },
      { id: 'thrower', status: 'failed', error: 'no luck' },
      { id: 'babbler', status: 'failed' },
      { id: 'rules', status: 'answered' },
    ]);
    expect(run.verdict).toBe('failed');
    expect(inferences).toMatchObject([{ explainer: 'judge', grade: 'inferred' }, { code: 'fails_sometimes' }]);
    expect(inferences[0]).not.toHaveProperty('verdict');
    expect({ layers: await otherLayers(runtime), run: await ask('run', { id }) }).toEqual(before);
    await ask('rebuild', {});
    expect(await ask('run', { id })).toEqual(before.run);
  };
  await withRuntime(box, work, options);
});

test('an explainer that never answers holds up nothing else, and is left when the asker goes', async () => {
  let wasAsked;
  const asked = new Promise((resolve) => (wasAsked = resolve));
  const { box, failed, options } = workshop([explainer('stuck', () => new Promise(wasAsked))]);
  const work = async ({ ask }) => {
    const asker = new AbortController();
    const explaining = ask('explain', { id: await runIn(ask, failed) }, { signal: asker.signal });
    await asked;
    expect(await runIn(ask, box.run('invoice'))).toMatch(/^r_/);
    asker.abort();
    expect((await explaining).explainers).toMatchObject([{ error: 'it was interrupted' }, { status: 'answered' }]);
  };
  await withRuntime(box, work, options);
});

test.each([
  ['explains a sample', () => []],
  ['explains a sample', (dossier) => [about(dossier, { evidence: ['r_0'] })]],
  ['takes a run with no timeline', (dossier) => [about(dossier, { message: dossier.run.timeline[0].label })]],
  ['is pure', (dossier) => [about(dossier, { message: String(Math.random()) })]],
])('the contract kit fails an explainer at "%s"', async (obligation, explain) => {
  await expect(checkExplainer(explainer('trial', explain, true))).rejects.toThrow(`- ${obligation}`);
});
