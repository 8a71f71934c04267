// The peak memory of the commands that load one run whole, on a run of 50,000 calls.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { SRI, report, timedNode, withScratch } from './measure.mjs';
import { memoryOf, withService } from './served.mjs';

const CALLS = 50_000;
const BACKEND = `const server = require('node:http').createServer((request, response) =>
  request.resume().on('end', () => response.writeHead(200, { 'content-type': 'application/x-protobuf' }).end()));
server.listen(0, '127.0.0.1', () => console.log('http://127.0.0.1:' + server.address().port));`;

function writeSession(home) {
  const [cwd, sessionId, lines] = [path.join(home, 'garden'), crypto.randomUUID(), []];
  const row = (type, message, more) => {
    const timestamp = new Date(Date.UTC(2026, 0, 1) + 10 * lines.length).toISOString();
    const common = { uuid: crypto.randomUUID(), timestamp, sessionId, cwd, version: '2.0.30' };
    lines.push(JSON.stringify({ type, message: { role: type, ...message }, ...common, ...more }));
  };
  const newId = (prefix) => `${prefix}_${String(lines.length).padStart(24, '0')}`;
  const usage = { input_tokens: 10, output_tokens: 1 };
  const answer = (block, stop_reason) =>
    row('assistant', { id: newId('msg'), model: 'claude-sonnet', content: [block], stop_reason, usage });
  const call = (name, input, content = '') => {
    const id = newId('toolu');
    answer({ type: 'tool_use', id, name, input }, 'tool_use');
    row('user', { content: [{ type: 'tool_result', tool_use_id: id, content }] });
  };
  row('user', { content: 'Go.' });
  call('Skill', { command: 'dig' }, 'Launching skill: dig');
  const text = `Base directory for this skill: ${cwd}/.claude/skills/dig\n\nDig.`;
  row('user', { content: [{ type: 'text', text }] }, { isMeta: true });
  for (let at = 0; at < CALLS; at += 2) {
    call('Read', { file_path: `${cwd}/src/${at}.ts` });
    call('Bash', { command: `npx prettier --check src/${at}.ts` });
  }
  answer({ type: 'text', text: 'Done.' }, 'end_turn');
  const file = path.join(home, '.claude/projects/garden', `${sessionId}.jsonl`);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, `${lines.join('\n')}\n`);
}

export default () =>
  withScratch(async (home) => {
    writeSession(home);
    const sri = (args) => timedNode([SRI, ...args], home);
    report('scan', sri(['scan']).megabytes, 'MB');
    const backend = spawn(process.execPath, ['-e', BACKEND], { env: {} });
    try {
      const url = String((await once(backend.stdout, 'data'))[0]).trim();
      for (const [name, args, printed] of [
        ['show', ['show', 'r_'], /dig/],
        ['show --json', ['show', 'r_', '--json'], /src\/49998\.ts/],
        ['explain', ['explain', 'r_'], /dig/],
        ['export --otlp', ['export', '--otlp', url], /^Sent 1 run/],
      ]) {
        const { megabytes, stdout } = sri(args);
        assert.ok(printed.test(stdout), name);
        report(name, megabytes, 'MB', { atMost: 400 });
      }
      await withService(home, async ({ pid, scanned }) => {
        await scanned();
        const { megabytes, stdout } = sri(['export', '--otlp', `${url}/other`]);
        assert.match(stdout, /^Sent 1 run/);
        report('export --otlp, beside a service', megabytes, 'MB', { atMost: 400 });
        report('  that service', memoryOf(pid).peak, 'MB');
      });
    } finally {
      backend.kill();
    }
  });
