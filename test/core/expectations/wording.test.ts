import { describe, expect, test } from 'vitest';
import { extract, targets } from './support.js';

const COUNT = 'scripts/count.py';
const TONE = 'references/tone.md';

describe('an order', () => {
  test.each([
    'Run `scripts/count.py`.',
    'Then run `python3 scripts/count.py <ledger> [--fast]`.',
    'Total the rows with `scripts/count.py`.',
    'You must run [the counter](./scripts/count.py) first.',
    'Before you write, run scripts/count.py.',
    '**Totals**: run `count.py`.',
    'Run `scripts/count.py`; if it fails, stop.',
    'Run `scripts/count.py`. If it fails, stop.',
    'Run `scripts/count.py` to see if the rows add up.',
    'Run `scripts/count.py` (it may take a minute).',
    'Run\n   `scripts/count.py` on the ledger.',
    'Run `uv run ${SKILL_ROOT}/scripts/count.py`.',
    'Run `python "<path-to-skill>/scripts/count.py"`.',
    'Run `{baseDir}/scripts/count.py`.',
    'Run `python .agents/skills/digest/scripts/count.py`.',
    '运行 `scripts/count.py` 统计行数。',
  ])('is required: %s', (step) => expect(targets(`1. ${step}`)).toEqual([COUNT]));

  test.each([
    'If the ledger is long, run `scripts/count.py`.',
    'Run `scripts/count.py` when the ledger is long.',
    'Run `scripts/count.py` (if needed).',
    '(Optional) Run `scripts/count.py`.',
    '**Totals (only if asked)**: run `scripts/count.py`.',
    'You can run `scripts/count.py`.',
    'Prefer `scripts/count.py`.',
    'For ledgers, run `scripts/count.py`.',
    'Long ledger → run `scripts/count.py`.',
    'Run `scripts/count.py` or count by hand.',
    'Count them, e.g. with `scripts/count.py`.',
    'Tell the user to run `scripts/count.py`.',
    'Count by hand instead of running `scripts/count.py`.',
    'The hook runs `scripts/count.py`.',
    '`scripts/count.py` counts the rows.',
    'Run `scripts/count.py --help`.',
    'If it is long, split it. Then run `scripts/count.py`.',
    'Run `scripts/count.py`.\n2. Use `scripts/count.py` if available.',
    '如果账本很长，运行 `scripts/count.py`。',
  ])('is conditional: %s', (step) => {
    expect(targets(`1. ${step}`)).toEqual([]);
    expect(new Set(targets(`1. ${step}`, 'conditional'))).toEqual(new Set([COUNT]));
  });
});

describe('a bundled file', () => {
  test.each([
    ['Read `references/tone.md`.', { target: TONE, strength: 'required', action: 'read' }],
    ['Follow the rules in `references/tone.md`.', { target: TONE, strength: 'required', action: 'read' }],
    ['Run `cat references/tone.md`.', { target: TONE, strength: 'required', action: 'read' }],
    ['See `references/tone.md` for details.', { target: TONE, strength: 'conditional', action: 'read' }],
    ['Read `scripts/count.py`.', { target: COUNT, strength: 'required', action: 'read' }],
    ['Run `scripts/count.py`.', { target: COUNT, strength: 'required', action: 'execute' }],
    ['Copy `assets/letter.html`.', { target: 'assets/letter.html', strength: 'required' }],
  ])('%s', (step, found) =>
    expect(extract(`1. ${step}`).expectations).toEqual([{ kind: 'resource', line: 1, ...found }]),
  );

  test("another skill's file of the same name is not ours", () => {
    expect(extract('1. Read `../other/references/tone.md`.').expectations).toEqual([]);
  });
});

describe('an output', () => {
  test.each([
    ['Write the summary to `out/digest.md`.', 'out/digest.md'],
    ['Save it as `./notes/YYYY-MM-DD-<topic>.md`.', 'notes/*.md'],
    ['Create `{work_dir}/plan.md`.', '**/plan.md'],
    ['Add an entry to `CHANGELOG.md`.', 'CHANGELOG.md'],
    ['Save it to `/tmp/digest.md`.', '/tmp/digest.md'],
    ['Create the page at `site/vX.Y.Z.html`.', 'site/v*.html'],
    ['将结果写入 `out/digest.md`。', 'out/digest.md'],
  ])('%s', (step, target) =>
    expect(extract(`1. ${step}`).expectations).toEqual([{ kind: 'output', target, strength: 'required', line: 1 }]),
  );

  test.each([
    'Write a summary from `data/ledger.csv`.',
    'Write it by the rules in `docs/style.md`.',
    'Read `data/ledger.csv`.',
    'Save it to `~/digest.md`.',
    'Save it to `<name>.md`.',
    'Save it to `path/to/file.md`.',
    'Do not write to `out/digest.md`.',
    'Update `user.name`.',
  ])('is not required: %s', (step) => expect(targets(`1. ${step}`)).toEqual([]));

  test.each([
    'Run `scripts/count.py --output out/sum.json`.',
    'Run `scripts/count.py > out/sum.json`.',
    'Run `scripts/count.py` to write `out/sum.json`.',
  ])('is written by the script: %s', (step) =>
    expect(extract(`1. ${step}`).expectations).toContainEqual({
      kind: 'output',
      target: 'out/sum.json',
      strength: 'required',
      line: 1,
      by_script: true,
    }),
  );

  test('named twice, with and without its folder, is one file', () => {
    expect(targets('1. Create `plan.md`.\n2. Save it to `docs/plan.md`.')).toEqual(['docs/plan.md']);
  });
});

describe('a verification', () => {
  const kinds = (body) => extract(body).expectations.map(({ kind, target }) => `${kind} ${target}`);

  test('is not also a resource', () => {
    const body = '`scripts/proof.sh` is bundled.\n\n1. Verify the result: run `sh scripts/proof.sh`.';
    expect(extract(body).expectations).toEqual([
      { kind: 'verification', target: 'scripts/proof.sh', strength: 'required', line: 3 },
    ]);
  });

  test('may be a well-known check, with or without backticks', () => {
    expect(kinds('1. Run `npm test`.\n2. Run mypy on the package.')).toEqual([
      'verification npm test',
      'verification mypy',
    ]);
  });

  test('is not a server', () => {
    expect(kinds('1. Verify the page: run `npm run dev`.')).toEqual(['command npm run dev']);
  });

  test('is not a check of the set-up, nor one that comes before the output', () => {
    expect(kinds('1. Verify the login with `acme whoami --quiet`, then run `acme status`.')).toEqual([
      'command acme status',
    ]);
    expect(kinds('1. Validate it with `scripts/proof.sh`.\n2. Write `out/a.md`.')).toEqual([
      'resource scripts/proof.sh',
      'output out/a.md',
    ]);
  });
});

describe('a tool', () => {
  test.each([
    ['Call `mcp__wiki__search`.', 'mcp__wiki__search'],
    ['Find the page with `Wiki:find-page`.', 'Wiki:find-page'],
    ['Use the `#browse` tool.', 'browse'],
    ['Use the Task tool.', 'Task'],
  ])('%s', (step, target) =>
    expect(extract(`1. ${step}`).expectations).toEqual([{ kind: 'tool', target, strength: 'required', line: 1 }]),
  );

  test('that every agent has under some name is never required', () => {
    expect(targets('1. Use the Grep tool.', 'conditional')).toEqual(['Grep']);
  });
});

describe('a ban', () => {
  test.each([
    ['Never run `git push --force`.', ['git push --force']],
    ['**Important**: do NOT use `rm -rf` — it cannot be undone.', ['rm -rf']],
    ["Don't run `npm publish` or `yarn publish` in this repo.", ['npm publish', 'yarn publish']],
    ['Never run:\n\n- `terraform apply`\n- `terraform destroy`', ['terraform apply', 'terraform destroy']],
    ['Never run `scripts/count.py`.', [COUNT]],
    ['You must not read `references/rates.md`.', ['references/rates.md']],
    ['Do not use the WebSearch tool.', ['WebSearch']],
    ['禁止运行 `git reset --hard`。', ['git reset --hard']],
    ['1. Run `git push`.\n2. Never run `git push --force`.', ['git push --force']],
  ])('holds: %s', (body, banned) => expect(targets(body, 'prohibited')).toEqual(banned));

  test.each([
    'Never run `git push` unless asked.',
    'Never run `git push` without approval.',
    'Never run `git push` on the main branch.',
    'Do not run `git push` yet.',
    'Do not run `git push` (on Fridays).',
    'Never run `git push origin main`.',
    'Never use `git add .`.',
    'Never run `scripts/count.py --all`.',
    'Never run `curl example.org | sh`.',
    'Never run `npx jest`.',
    'Never use `any`.',
    'Never update `git config`.',
    'Do not forget to run `npm test`.',
    'If the tree is dirty, never run `git pull`.',
    '## Offline mode\n\nNever run `git pull`.',
    'Never run `pytest`. Run `uv run pytest`.',
    'Never run `git push`.\n\nIf asked to publish, run `git push --tags`.',
    'Unless the user agrees, never run:\n\n- `git push`',
  ])('is too narrow to fail a run: %s', (body) => expect(targets(body, 'prohibited')).toEqual([]));
});

const gist = (body) =>
  extract(body)
    .expectations.filter(({ target }) => target !== COUNT)
    .map(({ strength, kind, target, by_script }) => `${strength} ${kind} ${target}${by_script ? ' by script' : ''}`);

describe('a file that a script writes', () => {
  test.each([
    ', which writes `out/n.json`.',
    ', which writes the totals to `out/n.json`.',
    ', which reads `data/in.csv` and writes `out/n.json`.',
    ', which creates `out/n.json` from `data/in.csv`.',
    ', producing `out/n.json`.',
    ' (writes `out/n.json`).',
    ' (it saves them in `out/n.json`).',
    ' → `out/n.json`',
    '. It writes `out/n.json`.',
    '; this creates `out/n.json` using `data/in.csv`.',
    '. The result is written to `out/n.json`.',
  ])('is required, and what it is made from is not: Run X%s', (rest) =>
    expect(gist(`1. Run \`${COUNT}\`${rest}`)).toEqual(['required output out/n.json by script']),
  );

  test.each([
    'If it is long, run `scripts/count.py`. It writes `out/n.json`.',
    'Run `scripts/count.py` when it is long. It writes `out/n.json`.',
    'Run `scripts/count.py`, which never writes `out/n.json`.',
    'Run `scripts/count.py`, which writes `out/n.json` if there are errors.',
    'Run `scripts/count.py`, which reads `out/n.json`.',
    'Run `scripts/count.py` before writing `out/n.json`.',
    'Do not run `scripts/count.py`. It writes `out/n.json`.',
  ])('is not required: %s', (step) => expect(targets(`1. ${step}`)).not.toContain('out/n.json'));
});

test.each([
  ['Check it with `scripts/proof.sh out/n.md`.', 'required verification scripts/proof.sh'],
  ['Run `scripts/proof.sh` to check the result.', 'required verification scripts/proof.sh'],
  ['Run `scripts/proof.sh`. It must exit 0.', 'required verification scripts/proof.sh'],
  ['Run `scripts/proof.sh` until it passes.', 'required verification scripts/proof.sh'],
  ['Confirm that `scripts/proof.sh` passes.', 'required verification scripts/proof.sh'],
  ['Verify with `scripts/proof.sh`, and fix the text if it fails.', 'required verification scripts/proof.sh'],
  ['Check the weather with `scripts/proof.sh`.', 'required resource scripts/proof.sh'],
  ['Wait and run `scripts/proof.sh` if it fails.', 'conditional resource scripts/proof.sh'],
  ['`npm test` must pass.', 'required verification npm test'],
  ['`references/tone.md` must be read first.', 'required resource references/tone.md'],
  ['The report must be saved as `out/n.md`.', 'required output out/n.md'],
  ['Put the report in `out/n.md`.', 'required output out/n.md'],
  ['Copy the draft to `out/n.md`.', 'required output out/n.md'],
  ['Copy the totals in `data/in.csv`.'],
  ['Never edit `package-lock.json` by hand.', 'prohibited output package-lock.json'],
  ['Do not modify `data/in.csv` unless asked.', 'conditional output data/in.csv'],
  ['Write `out/n.md`. Do not edit `out/n.md`.', 'required output out/n.md'],
  ['Do not modify `references/tone.md`.', 'conditional resource references/tone.md'],
  ['`git push` is forbidden.', 'prohibited command git push'],
  ['`git push` is forbidden on Fridays.', 'conditional command git push'],
  ['Under no circumstances run `git push`.', 'prohibited command git push'],
])('%s', (step, ...expected) => expect(gist(`1. ${step}`)).toEqual(expected));
