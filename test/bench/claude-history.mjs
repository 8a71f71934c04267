// A large Claude Code history in the shape of a real one. The rows are those of a recorded turn, with other calls in them.
import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { TURNS, isSkillTurn, writeSessions } from './history-shape.mjs';
import { ROOT } from './measure.mjs';

const FIXTURES = path.join(ROOT, 'test/fixtures/claude-code');
const CALLS_IN_A_TURN = 10;
const OUTPUT_LINES = [2, 5, 10, 20, 40, 80, 160, 400, 130];
const ID = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?<=\b(?:toolu|msg|req)_)[0-9a-f]{12}\b/g;

function recorded(home) {
  const folder = path.join(FIXTURES, 'clean-default-privacy/home');
  const name = fs.readdirSync(folder, { recursive: true }).find((each) => each.endsWith('.jsonl'));
  const lines = fs.readFileSync(path.join(folder, name), 'utf8').replaceAll('/home/dev', home).trim().split('\n');
  const at = (text) => lines.findIndex((line) => line.includes(text));
  const untagged = (line) => line.replace('"attributionSkill":"watering-plan",', '');
  const [listing, call, end] = [at('"skill_listing"'), at('"name":"Bash"'), at('"end_turn"')];
  return {
    prompt: lines.slice(0, listing),
    listing: lines[listing],
    skillRun: lines.slice(listing + 1, end),
    call: lines.slice(call, call + 2).map(untagged),
    end: lines.slice(end).map(untagged),
  };
}

/** Claude Code numbers a file's lines with an arrow. One character outside ASCII makes a row much slower to decode. */
export const outputOf = (n) =>
  Array.from(
    { length: OUTPUT_LINES[n % OUTPUT_LINES.length] },
    (_, at) => `${String(at).padStart(6)}→\tconst row${n + at} = load("beds", ${n * at});`,
  ).join('\n');

/** In real sessions, seven commands in ten are new. */
const COMMANDS = [
  (n) => `go test ./plots/bed${n}/... -run TestRow${n} -v 2>&1 | tail -40`,
  () => 'git status --short',
  (n) => `grep -rn "row${n}" plots/ --include="*.go" | head -20`,
  (n) => `git add plots/bed${n}/rows.go && git commit -m "$(cat <<'END'\nWater row ${n} at dawn\nEND\n)"`,
  () => 'npm run lint && npm test',
  (n) => `git diff HEAD~1 -- plots/bed${n}/rows.go`,
  (n) => `cd plots/bed${n} && ls -la && cat rows.json | jq '.rows[${n}]'`,
  () => 'git log --oneline -5',
  (n) => `gh pr view ${n} --json title,body,comments`,
  (n) => `sed -n '${n},+60p' plots/bed${n}/rows.go`,
];

const bash = (n, _, stdout) => ({
  name: 'Bash',
  input: { command: COMMANDS[n % COMMANDS.length](n), description: 'Look at the rows' },
  result: { stdout, stderr: '', interrupted: false, isImage: false },
});
const read = (_, filePath, content) => ({
  name: 'Read',
  input: { file_path: filePath },
  result: { type: 'text', file: { filePath, content, numLines: 1, startLine: 1, totalLines: 1 } },
});
const edit = (n, filePath, originalFile) => ({
  name: 'Edit',
  input: { file_path: filePath, old_string: originalFile.slice(0, 300), new_string: `const row${n} = 0;` },
  result: { filePath, originalFile, structuredPatch: [], userModified: false },
});
const grep = (n, file, content) => ({
  name: 'Grep',
  input: { pattern: `row${n}`, path: path.dirname(file), output_mode: 'content' },
  result: { mode: 'content', numFiles: 0, filenames: [], content, numLines: 1 },
});
export const TOOLS_BY_NAME = new Map(Object.entries({ Bash: bash, Read: read, Edit: edit, Grep: grep }));
const TOOLS = [bash, read, bash, edit, bash, grep, read, bash, edit, read, bash];

/** In real sessions, a row of thought comes with almost every second call, and so does a row of text. */
export const THOUGHT = {
  type: 'thinking',
  thinking: 'The bed is dry, so its rows come first. '.repeat(12),
  signature: 'Eo'.repeat(400),
};
const TEXT = { type: 'text', text: 'I will look at the rows of this bed next. '.repeat(4) };
const SPEECH = [[THOUGHT, TEXT], [], [TEXT], [], [THOUGHT], [], [THOUGHT, TEXT]];

const speechRow = (request, block) => ({
  ...request,
  uuid: `${block.type.slice(0, 4)}${request.uuid.slice(4)}`,
  message: { ...request.message, content: [block] },
});

function callRows([request, response], n) {
  const output = outputOf(n);
  const { name, input, result } = TOOLS[n % TOOLS.length](n, `${request.cwd}/plots/bed${n >> 3}/rows.go`, output);
  Object.assign(request.message.content[0], { name, input });
  response.message.content[0].content = output;
  // Only a command's result says that it is no error.
  if (name !== 'Bash') delete response.message.content[0].is_error;
  response.toolUseResult = result;
  return [...SPEECH[n % SPEECH.length].map((block) => speechRow(request, block)), request, response];
}

function sessionText(template, number) {
  let parts = 0;
  const fresh = (lines) => {
    const seed = `${number}/${parts++}`;
    const renamed = (id) => {
      const digits = hash('sha256', `${seed}/${id}`);
      return id.replace(/[^-]/g, (_, at) => digits[at]);
    };
    return lines.map((line) => JSON.parse(line.replace(ID, renamed)));
  };
  const rows = Array.from({ length: TURNS }, (_, turn) => {
    const prompt = fresh(template.prompt);
    const calls = Array.from({ length: CALLS_IN_A_TURN }, (_, at) => (number * TURNS + turn) * CALLS_IN_A_TURN + at);
    const rest = [
      ...fresh(turn === 0 ? [template.listing] : []),
      ...fresh(isSkillTurn(number, turn) ? template.skillRun : []),
      ...calls.flatMap((n) => callRows(fresh(template.call), n)),
      ...fresh(template.end),
    ];
    for (const row of rest) if (row.promptId) row.promptId = prompt.at(-1).promptId;
    return [...prompt, ...rest];
  }).flat();
  const start = Date.UTC(2026, 5, 1) + number * 600_000;
  const lines = rows.map((row, at) =>
    JSON.stringify({ ...row, sessionId: rows[0].sessionId, timestamp: new Date(start + at * 500).toISOString() }),
  );
  return `${lines.join('\n')}\n`;
}

export function writeClaudeHistory(home, megabytes) {
  const template = recorded(home);
  fs.cpSync(path.join(FIXTURES, 'project'), path.join(home, 'garden'), { recursive: true });
  return writeSessions(path.join(home, '.claude/projects/garden'), megabytes, (number) =>
    sessionText(template, number),
  );
}
