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
