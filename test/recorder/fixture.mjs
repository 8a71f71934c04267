// Turns what a scenario left in its scratch folder into a fixture.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { HOME, put } from './garden.mjs';
import { otlpFiles } from './otlp.mjs';
import { claudeRow, codexRow, copilotRow, geminiRow, piRow, scrubAnywhere } from './scrub.mjs';
import { thinClaude, thinCodex, thinCopilot, thinHooks } from './thin.mjs';

const SESSION_FILE =
  /^(\.claude\/projects|\.codex\/sessions|\.gemini\/tmp\/\w+\/chats|\.pi\/agent\/sessions)\/.*\.jsonl?$|^\.copilot\/session-state\/.*events\.jsonl$|^\.gemini\/tmp\/\w+\/\.project_root$/;
const SKILL_FILE =
  /^(\.(claude|agents)\/skills|skill-library|growers|\.(claude|codex)\/plugins\/cache\/growers)\/|installed_plugins\.json$/;

const keepAll = (rows) => rows;
const CLEANERS = {
  'claude-code': [claudeRow, thinClaude],
  codex: [codexRow, thinCodex],
  'gemini-cli': [geminiRow, keepAll],
  'copilot-cli': [copilotRow, thinCopilot],
  pi: [piRow, keepAll],
};

/** Whether the session files hold a request's usage, for the agents whose files do not always name the reply. */
const IS_RECORDED = {
  'gemini-cli': ({ thread }) => thread !== 'aside',
  'copilot-cli': ({ thread }) => thread !== 'aside',
  pi: () => true,
};

const parseLines = (text) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
const toLines = (rows) => rows.map((row) => `${JSON.stringify(scrubAnywhere(row))}\n`).join('');

/** Regular files only: links are not followed. */
function filesIn(dir) {
  return readdirSync(dir, { withFileTypes: true }).flatMap((entry) => {
    const path = join(dir, entry.name);
    if (entry.isDirectory()) return filesIn(path);
    return entry.isFile() ? [path] : [];
  });
}

/** Copies the session files and skills, and gives the ids of the model replies whose usage the sessions hold. */
function copyHome(from, to, agent, detailed) {
  const [scrub, thin] = CLEANERS[agent];
  const replies = new Set();
  for (const file of filesIn(from)) {
    const path = relative(from, file);
    if (SESSION_FILE.test(path) && path.endsWith('.jsonl')) {
      const rows = parseLines(readFileSync(file, 'utf8'));
      for (const row of rows)
        replies.add(row.type === 'token_usage_record' ? row.payload.response_id : row.message?.id);
      put(join(to, path), toLines(thin(rows.map(scrub), detailed)));
    } else if (SESSION_FILE.test(path) || (SKILL_FILE.test(path) && !path.includes('.in_use'))) {
      put(join(to, path), readFileSync(file));
    }
  }
  return replies;
}

export function writeFixture(scratch, target, agent, { about, stream, detailed = false }) {
  const { runs, links, results, served, otlp } = JSON.parse(readFileSync(join(scratch, 'take.json'), 'utf8'));
  rmSync(target, { recursive: true, force: true });
  const replies = copyHome(join(scratch, 'home'), join(target, 'home'), agent, detailed);

  const hooks = parseLines(readFileSync(join(scratch, 'hooks.jsonl'), 'utf8'));
  put(join(target, 'hooks.jsonl'), toLines(agent === 'pi' ? hooks.map(piRow) : thinHooks(hooks, detailed)));
  const posts = otlp.map((post) => ({ ...post, body: Buffer.from(post.body, 'base64') }));
  for (const [name, content] of otlpFiles(posts, { detailed, agent })) put(join(target, 'otlp', name), content);
  if (stream && agent === 'claude-code') put(join(target, 'stream.jsonl'), toLines(parseLines(results[0].stdout)));

  const recorded = served.filter(IS_RECORDED[agent] ?? (({ id }) => replies.has(id)));
  const total = (kind) => recorded.reduce((sum, { tokens }) => sum + tokens[kind], 0);
  const expected = { about, runs, tokens: { input: total('input'), output: total('output') } };
  if (links) {
    expected.links = Object.entries(links).map(([path, to]) => ({
      path: relative(HOME, path),
      target: relative(HOME, to),
    }));
  }
  put(join(target, 'expected.json'), `${JSON.stringify(expected, null, 2)}\n`);
}
