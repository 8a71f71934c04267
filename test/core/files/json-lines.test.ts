import { expect, test } from 'vitest';
import { readJsonLines } from '../../../core/files/json-lines.js';
import { Redaction } from '../../../core/privacy/redaction.js';
import { SourceFeed } from '../../../pipelines/ingest/feed.js';
import { claudeTranscript } from '../../../plugins/agents/claude-code/transcript.js';
import { adapt } from '../../support/replay.js';
import { Sandbox } from '../../support/sandbox.js';
import { SOURCES } from '../../support/sources.js';
import { Transcript } from '../../support/transcript.js';

const search = new Transcript().user('Go.').tool('Grep', { pattern: 'bed' }, 'a.md:1:bed');
search.rows.at(-1).toolUseResult = { mode: 'content', numFiles: 0, filenames: [], content: 'a.md:1:bed', numLines: 1 };

const HURRIED = [
  ...SOURCES.filter(({ format }) => format.skips ?? format.unread),
  { title: 'a search', format: claudeTranscript, records: search.rows },
];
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

test('reading many lines at once changes no event, count or rejection, for any agent', async () => {
  const box = new Sandbox();
  const transcripts = SOURCES.filter(({ format }) => format.channel === 'transcript');
  for (const { title, format, records } of transcripts) {
    const lines = records.flatMap((record, at) => [JSON.stringify(record), ...(at % 7 === 3 ? ['{cut', '', '7'] : [])]);
    const file = box.write('session.jsonl', lines.join('\n'));
    const read = async (linesAtOnce) => {
      const seen: unknown[] = [];
      const options = { format, uri: file, redaction: new Redaction([], ''), hashPrompt: () => 'ab' };
      const feed = new SourceFeed(options, {
        write: (redacted, { tally, state }, cursor) => void seen.push(redacted, tally, state, cursor),
      });
      const onRejected = (...rejection) => void seen.push(rejection);
      await readJsonLines(file, format, { checkpoint: () => undefined, open: () => feed }, { linesAtOnce, onRejected });
      return seen;
    };
    expect(await read(1000), title).toEqual(await read(undefined));
  }
  expect(transcripts.length).toBeGreaterThan(50);
});
