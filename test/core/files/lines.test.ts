import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LineSplitter } from '../../../core/files/lines.js';
import { filesBelow } from '../../../core/files/walk.js';
import { Sandbox } from '../../support/sandbox.js';

test('lines and offsets are the same however the bytes are cut, and a line over the limit is dropped alone', () => {
  const LIMIT = 12;
  const lines = fc.array(fc.string({ unit: fc.constantFrom('a', 'é', '🌱', '\r') }));
  fc.assert(
    fc.property(lines, fc.integer({ min: 1, max: 40 }), (texts, size) => {
      const bytes = Buffer.from(texts.map((text) => `${text}\n`).join(''));
      const [splitter, reused, seen] = [new LineSplitter(0, LIMIT), Buffer.alloc(size), [] as unknown[]];
      for (let at = 0; at < bytes.length; at += size)
        splitter.push(reused.subarray(0, bytes.copy(reused, 0, at)), (line, position) =>
          seen.push([line?.toString(), position]),
        );
      let offset = 0;
      const expected = texts.map((text) => {
        const length = Buffer.byteLength(text);
        offset += length + 1;
        return [length > LIMIT ? undefined : text, offset - length - 1];
      });
      expect(seen).toEqual(expected);
    }),
    { seed: 3 },
  );
});

test('a walk enters a linked folder once, and names a dangling link', () => {
  const box = new Sandbox();
  const file = box.write('logs/deep/a.jsonl', '');
  const root = path.join(box.home, 'logs');
  fs.symlinkSync(root, path.join(root, 'deep/loop'));
  fs.symlinkSync('nowhere', path.join(root, 'gone.jsonl'));
  const faults: string[] = [];
  const found = filesBelow(
    root,
    () => true,
    (at, reason) => faults.push(`${path.basename(at)}: ${reason}`),
  );
  expect([found.map((each) => each.file), faults]).toEqual([[file], ['gone.jsonl: no such file or folder']]);
});
