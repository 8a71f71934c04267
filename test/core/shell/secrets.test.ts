// Random secrets are planted in every position of a command that is not a file's, and must come out nowhere.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseCommand } from '../../../core/shell/parse-command.js';
import { claudeTranscript } from '../../../plugins/agents/claude-code/transcript.js';
import { redactSecrets } from '../../../plugins/redactors/secrets/index.js';
import { adapt } from '../../support/replay.js';
import { Transcript } from '../../support/transcript.js';

/** Each has the mark `Zq7`, in the shapes that passwords and keys come in. */
const part = fc.stringMatching(/^[A-Za-z0-9]{3,12}$/);
const secrets = fc.oneof(
  part.map((a) => `Zq7${a}`),
  fc.tuple(part, part).map(([a, b]) => `${a}.Zq7${b.slice(0, 4)}`),
  fc.tuple(part, part, part).map(([a, b, c]) => `/Zq7${a}/${b}/${c}`),
  fc.tuple(part, part).map(([a, b]) => `${a}/Zq7${b}+/=`),
  fc.tuple(part, part).map(([a, b]) => `${a}_Zq7-${b}`),
);

const PROGRAMS = [
  'vault',
  'aws configure set',
  'git config',
  'gh api',
  './deploy.sh',
  'python3 tool.py',
  'npx acme',
  'curl',
];
const USES = [
  '@',
  'login @ now',
  '--key @',
  '--key=@',
  '-p@',
  '-o out/$V.json',
  '/hooks/$V',
  '"$V"',
  '${V}/x.sh',
  '${W:-@}/a.md',
];
const FRAMES = [
  'V=@; #',
  'export V=@ && #',
  'for V in @; do #; done',
  "bash -c 'V=$1; #' _ @",
  'f() { V=$1; #; }; f @',
  'V=@; # > $V.log; cat $V; cd $V; $V',
  'echo @ | sudo -S #',
  'echo @ | sudo -kS sh; #',
  'sudo --stdin bash <<EOF\n@\n#\nEOF',
  'echo @ | xargs -I{} touch {}.txt; #',
  'env V=@ #',
];

test('no secret in a command is kept', () => {
  const commands = fc.tuple(...[FRAMES, PROGRAMS, USES].map((choices) => fc.constantFrom(...choices)), secrets);
  const holds = fc.property(commands, ([frame, program, use, secret]) => {
    const line = frame.replace('#', () => `${program} ${use}`).replaceAll('@', secret);
    expect(JSON.stringify(parseCommand(line, '/work/shop')), line).not.toContain('Zq7');
  });
  fc.assert(holds, { seed: 17, numRuns: 3000 });
});

test("no secret in a tool's other arguments, or in a URL given as its path, is kept", () => {
  const tools = fc.constantFrom('Read', 'Write', 'Edit', 'Grep', 'WebFetch', 'Agent', 'mcp__vault__put');
  const holds = fc.property(tools, secrets, (tool, secret) => {
    const others = Object.fromEntries(
      ['content', 'new_string', 'pattern', 'url', 'prompt', 'token'].map((key) => [key, secret]),
    );
    const file_path = `https://bob:${secret.replaceAll('/', '')}@vault.test//a/../b`;
    const { rows } = new Transcript().user('Go.').tool(tool, { ...others, file_path });
    expect(JSON.stringify(adapt(claudeTranscript, rows, [{ redact: redactSecrets }]).events)).not.toContain('Zq7');
  });
  fc.assert(holds, { seed: 17, numRuns: 200 });
});

const hiding = (pattern) => ({ redact: (text) => text.replace(pattern, '[redacted]') });
const secretsRedactor = { redact: redactSecrets };

test.each([
  ['a label in another word', secretsRedactor, 'Bash', 'tool Bearer Zq7abcdefghij.json'],
  ['a label before a colon', secretsRedactor, 'Bash', 'tool password: ./Zq7abcdefghij'],
  ['a label that is cut off', secretsRedactor, 'Bash', 'sudo TOKEN=x\\ y tool api_key = Zq7abc.txt'],
  ['a key block fed to a shell', secretsRedactor, 'Bash', 'sh <<E\n-----BEGIN KEY-----\nZq7abc\n-----END KEY-----\nE'],
  ['a pattern over a flag and its value', hiding(/--client \S+/g), 'Bash', 'cat --client Zq7acme.md'],
  ['a pattern over a program and its operand', hiding(/unlock \S+/g), 'Bash', 'cd x && unlock ./Zq7acme'],
  ['a pattern with a doubled slash', hiding(/k1\/\/\w+/g), 'Read', '/work/k1//Zq7acme/a.md'],
  ['a pattern with a leading dot', hiding(/\.\/clients\/\w+/g), 'Write', './clients/Zq7acme/a.md'],
  ['a pattern with backslashes', hiding(/Clients\\\w+/g), 'Read', 'C:\\Clients\\Zq7acme\\a.md'],
  ['backslashes in a command', hiding(/Clients\\\w+/g), 'Bash', "cat 'Clients\\Zq7acme\\a.md'"],
])('normalising does not hide %s from a redactor', (_, redactor, tool, text) => {
  const input = { [tool === 'Bash' ? 'command' : 'file_path']: text };
  const { rows } = new Transcript().user('Go.').tool(tool, input).tool(tool, input);
  expect(JSON.stringify(adapt(claudeTranscript, rows).events)).toContain('Zq7');
  expect(JSON.stringify(adapt(claudeTranscript, rows, [redactor]).events)).not.toContain('Zq7');
});

test("a pattern with backslashes hides a Windows project's folder, in its paths and its checkpoint too", () => {
  const { rows } = new Transcript('s', { cwd: 'C:\\Clients\\Zq7acme\\app' }).user('Go.').sh('cat a.md');
  const { events, savedState } = adapt(claudeTranscript, rows, [hiding(/Clients\\\w+/g)]);
  expect(JSON.stringify([events, savedState])).not.toContain('Zq7');
  expect(events.flatMap(({ fact }) => fact.steps ?? [])).toMatchObject([{ reads: ['C:/[redacted]/app/a.md'] }]);
});

test("an example token in a skill's text hides nothing of the skill's name or folder", () => {
  const [dir, body] = ['/work/.claude/skills/forge-review', '```sh\nexport API_TOKEN="forge_pat_example"\n```\n'];
  const { rows } = new Transcript().user('Go.').load(dir, body);
  const { events } = adapt(claudeTranscript, rows, [secretsRedactor]);
  expect(events.map(({ fact }) => fact)).toContainEqual(expect.objectContaining({ type: 'instruction.loaded', dir }));
  expect(JSON.stringify(events)).not.toContain('[redacted]');
});

test.each([
  'API_TOKEN=shop ./scripts/get.sh',
  'export TOKEN=abc123; ./scripts/get.sh',
  'TOKEN=$(./scripts/get.sh)',
  'TOKEN="$(sh scripts/get.sh --quiet)"',
])('a secret beside it leaves the script of %s', (line) => {
  const { rows } = new Transcript('s', { cwd: '/work/shop' }).user('Go.').sh(line);
  const steps = adapt(claudeTranscript, rows, [secretsRedactor]).events.flatMap(({ fact }) => fact.steps ?? []);
  expect(steps.map(({ script }) => script)).toContain('/work/shop/scripts/get.sh');
});

test.each([
  [
    'S=/home/dev/.claude/plugins/cache/kit/8fa3c2d1/skills/pdf; $S/run.sh',
    '/home/dev/.claude/plugins/cache/kit/8fa3c2d1/skills/pdf/run.sh',
  ],
  ['D="/Users/dev/My Skills/pdf"; "$D/run.sh"', '/Users/dev/My Skills/pdf/run.sh'],
  ['for name in pdf-tools; do skills/$name/run.sh; done', '/work/skills/pdf-tools/run.sh'],
  ['PY=python3; KEY_DIR=./keys; $PY $KEY_DIR/make.py', '/work/keys/make.py'],
])('a path is still followed through %s', (line, script) =>
  expect(parseCommand(line, '/work')[0]!.script).toBe(script),
);
