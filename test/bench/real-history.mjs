// A large Claude Code history made of the sessions in ../shared/real-runs, with fresh ids and their bulk put back.
import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { THOUGHT, TOOLS_BY_NAME, outputOf } from './claude-history.mjs';
import { ROOT } from './measure.mjs';

export const REAL_RUNS = path.join(ROOT, '../shared/real-runs');

const ID = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?<=\b(?:toolu|msg|req)_)\w{20,}/g;
const SHOWS_SKILL = /skill|<command-/i;

/** Copies the skills into the home, and returns the sessions. */
function laySources(home) {
  const cases = fs.readdirSync(REAL_RUNS).filter((name) => name.startsWith('claude-'));
  return cases.flatMap((name) => {
    const from = path.join(REAL_RUNS, name, 'home');
    fs.cpSync(from, home, { recursive: true, filter: (file) => !file.endsWith('.gz') });
    const sessions = fs.readdirSync(from, { recursive: true }).filter((file) => file.endsWith('.gz'));
    return sessions.map((file) => ({
      folder: path.join(home, path.dirname(file)),
      text: String(gunzipSync(fs.readFileSync(path.join(from, file)))).replaceAll('/home/dev', home),
    }));
  });
}

/** The source keeps no thought, and of an output only its summary lines. */
function restoreBulk(rows, firstCall) {
  const calls = new Map();
  for (const row of rows) {
    const block = row.message?.content?.[0];
    if (block?.type === 'thinking') Object.assign(block, THOUGHT);
    if (block?.type === 'tool_use') calls.set(block.id, block);
    const { name, input } = calls.get(block?.tool_use_id) ?? {};
    if (!TOOLS_BY_NAME.has(name) || block.is_error || typeof block.content !== 'string') continue;
    const n = firstCall + calls.size;
    block.content = `${outputOf(n)}\n${block.content}`;
    row.toolUseResult = TOOLS_BY_NAME.get(name)(n, input.file_path ?? '', block.content).result;
  }
}

/**
 * Each source comes once as it is, and twice without the rows that show a skill. Its copies share a day, so that a scan
 * goes on meeting new projects and skills, as in a real history.
 */
export function writeRealHistory(home, megabytes) {
  const sources = laySources(home);
  for (let [number, bytes] = [0, 0]; bytes < megabytes * 1e6; number++) {
    const source = Math.floor(number / 3) % sources.length;
    const { folder, text } = sources[source];
    const renamed = (id) => {
      const digits = hash('sha256', `${number}/${id}`);
      return id.replace(/[^-]/g, (_, at) => digits[at]);
    };
    const lines = text.trim().replace(ID, renamed).split('\n');
    const rows = lines.filter((line) => number % 3 === 0 || !SHOWS_SKILL.test(line)).map((line) => JSON.parse(line));
    restoreBulk(rows, number * 1000);
    const session = rows.map((row) => `${JSON.stringify(row)}\n`).join('');
    const [file, changed] = [path.join(folder, `session-${number}.jsonl`), new Date(2026, 0, 1 + source, 0, 0, number)];
    fs.writeFileSync(file, session);
    fs.utimesSync(file, changed, changed);
    bytes += Buffer.byteLength(session);
  }
}
