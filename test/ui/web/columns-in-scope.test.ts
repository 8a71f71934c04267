import { expect, test } from 'vitest';
import { columnsInScope } from '../../../ui/web/views/sql/columns-in-scope.js';

const VIEWS = ['runs', 'checks', 'events'].map((name) => ({ name, columns: [{ name: `of_${name}` }] }));

test.each([
  ['select ', ['runs']],
  ['select of from checks where ', ['checks']],
  ['SELECT x\nFROM\n  "Checks" c JOIN events e USING (id)', ['checks', 'events']],
  ['from runs as r, events e', ['runs', 'events']],
  ['from checks select runs, events', ['checks']],
  ['select * from (from events)', ['events']],
  ['pivot checks on ', ['checks']],
  ['select a from range(3)', []],
])('%j can name the columns of %j', (sql, views) => expect([...columnsInScope(sql, VIEWS).values()]).toEqual(views));
