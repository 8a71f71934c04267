import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { callService } from '../../../ui/api/control-client.js';
import { TAKES_PARTS, controlSocket } from '../../../ui/api/control-protocol.js';
import { cutLongLists, fillLongLists } from '../../../ui/api/list-parts.js';
import { Sandbox } from '../../support/sandbox.js';
import { serve } from '../../support/service.js';

test('any answer is the same after it was cut, sent as JSON and filled again', () => {
  const leaf = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constantFrom(undefined, new Date(0)));
  const list = fc
    .tuple(leaf, fc.constantFrom(0, 1000, 1001, 2000, 2500))
    .map(([one, length]) => Array.from({ length }, (_, at) => (at % 2 ? one : at)));
  const name = fc.oneof(fc.string(), fc.constantFrom('__proto__', 'length', 'toJSON', '0'));
  const nested = (inner) =>
    fc.oneof(leaf, list, fc.array(inner, { maxLength: 3 }), fc.dictionary(name, inner, { maxKeys: 3 }));
  fc.assert(
    fc.property(nested(nested(nested(leaf))), (answer) => {
      const { outline, parts } = JSON.parse(JSON.stringify(cutLongLists(answer)));
      return JSON.stringify(fillLongLists(outline, parts)) === JSON.stringify(answer);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('the service sends a long list in parts, and whole to a command of an earlier release', async () => {
  const box = new Sandbox();
  await serve(box);
  const request = { sql: 'select list(n::integer order by n) as numbers from range(20000) as numbers(n)' };
  const linesOf = async (headers) => {
    const call = http.request({ socketPath: controlSocket(box.state), path: '/sql', method: 'POST', headers });
    const [response] = await once(call.end(`${JSON.stringify(request)}\n`), 'response');
    return (await text(response)).trim().split('\n');
  };

  const { answer } = JSON.parse((await linesOf({})).at(-1));
  expect(answer.rows[0][0]).toEqual(Array.from({ length: 20_000 }, (_, at) => at));
  expect(await callService(box.state, 'sql', request)).toEqual(answer);
  const lines = await linesOf({ [TAKES_PARTS]: 'yes' });
  expect(Math.max(...lines.map(({ length }) => length))).toBeLessThan(10_000);
});
