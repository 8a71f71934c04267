import { expect, test } from 'vitest';
import { listingCosts } from '../../../ui/shared/skill-list.js';

test("a session's cost is that of one agent's skills on offer, in one project", () => {
  const rows = [
    ['one', 'active', null, 10],
    ['one', 'active', '/shop', 3],
    ['one', 'active', '/shop', 4],
    ['one', 'active', '/garden', 5],
    ['one', 'shadowed', null, 100],
    ['two', 'active', null, 20],
    ['three', 'disabled', null, 30],
  ].map(([agent, state, project, listing_tokens]) => ({ agent, state, project, listing_tokens }));
  expect(listingCosts(rows as never)).toEqual([
    { agent: 'two', tokens: 20 },
    { agent: 'one', tokens: 17 },
  ]);
});
