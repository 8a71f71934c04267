import { expect, test } from 'vitest';
import { recordCatalog } from '../../../../core/store/write/skill-catalog.js';
import { pendingSessions, replaceFindings } from '../../../../core/store/write/findings.js';
import { withRuntime } from '../../../support/in-process.js';
import { Sandbox } from '../../../support/sandbox.js';

const skill = {
  agent: 'a',
  name: 'pdf',
  path: '/skills/pdf',
  state: 'active',
  digest: null,
  changed_at: 1,
  problems: [],
};

test('a session that is being judged when a skill is found is judged again, and otherwise is not', () =>
  withRuntime(new Sandbox(), async ({ runtime: { store } }) => {
    const leftAfterCatalog = async (now) => {
      await store.write((db) =>
        db.run(`insert into state.pending (agent, session_id) values ('a', 's'), ('traced', 't')`),
      );
      const judged = await store.read((db) => pendingSessions(db));
      await store.write((db) => recordCatalog(db, { agent: 'a', skills: [skill as never], versions: [], now }));
      await store.write((db) => replaceFindings(db, judged, []));
      return (await store.read((db) => pendingSessions(db))).map(({ session_id }) => session_id).sort();
    };
    expect(await leftAfterCatalog(10)).toEqual(['s', 't']);
    expect(await leftAfterCatalog(20)).toEqual([]);
  }));
