import { expect, test } from 'vitest';
import { readJsonLines } from '../../../core/files/json-lines.js';
import { adapt } from '../../support/replay.js';
import { Sandbox } from '../../support/sandbox.js';
import { SOURCES } from '../../support/sources.js';

const HURRIED = SOURCES.filter(({ format }) => format.skips ?? format.unread);
const OUTPUTS = ['stdout', 'content', 'originalFile'];

/** Outputs become long enough to be cut, and quote the very marks by which they are found. */
function lengthened(format, record) {
  const more = `\n${format.unread?.flat().join(' ') ?? ''}\\`.padEnd(3000, 'x');
  return JSON.stringify(record, (key, value) =>
    OUTPUTS.includes(key) && typeof value === 'string' ? `${value}${more}\\` : value,
  );
}

test('skipping lines and cutting strings by their bytes changes no event', async () => {
  const box = new Sandbox();
  const spared = { lines: 0, strings: 0 };
  for (const { title, format, records } of HURRIED) {
    const lines = records.map((record) => lengthened(format, record));
    const { adaptation } = adapt(format, []);
    let position = 0;
    const feed = {
      resumed: false,
      skips: (lineStart) => adaptation.adapter.skips(lineStart),
      count() {
        spared.lines++;
        position++;
      },
      push(record) {
        if (JSON.stringify(record) !== lines[position]) spared.strings++;
        return adaptation.push(record, { position: position++, time: 0, time_source: 'file' });
      },
      advance: async () => {},
    };
    const file = box.write('session.jsonl', lines.join('\n'));
    await readJsonLines(file, format, { checkpoint: () => undefined, open: () => feed });
    const parsed = lines.map((line) => JSON.parse(line));
    expect(adaptation.take().events, title).toEqual(adapt(format, parsed).events);
  }
  expect(Math.min(spared.lines, spared.strings)).toBeGreaterThan(20);
});
