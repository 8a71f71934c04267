import { expect, test } from 'vitest';
import { fence, targets } from './support.js';

const RUN = 'Run `git fetch`.';
const FETCH = fence('git fetch');

test.each([
  ['a numbered step', `# Digest\n\n## Workflow\n\n1) ${RUN}`],
  ['a step heading', `## Step 2: Sync\n\n${RUN}`],
  ['a bare fence under a step', `## Process\n\n### Phase 1 — Sync\n${FETCH}`],
  ['a bold step', `## How it goes\n\n**1. Get the news:**\n${FETCH}`],
  ['a Chinese step', `## 步骤 1：同步\n${FETCH}`],
  ['a fence not indented under its step', `1. Get the news:\n${FETCH}`],
  ['a fence after an order and a remark', `## Step 1\n\nRun this. It is quick:\n${FETCH}`],
  ['an entry under an order', '1. Run these:\n   - `git fetch`'],
  ['the only section with steps', `## About\n\nText.\n\n## Syncing\n\n1. ${RUN}`],
  ['numbers that go on across sections', `## Syncing\n\n1. ${RUN}\n\n## Writing\n\n2. Write a note.`],
  ['a check before the steps', `## Pre-flight\n\n- ${RUN}\n\n## Workflow\n\n1. Write a note.`],
  ['a stressed rule', `## Habits\n\nAlways run \`git fetch\`.`],
  [
    'steps that a procedure announces',
    `## Workflow\n\nBegin with Phase 1.\n\n## Short mode\n\n### Phase 1: Sync\n\n${RUN}`,
  ],
  ['every case of a fence', `## Step 1\n${fence('# Shallow\ngit fetch --depth 1\n# Whole\ngit fetch')}`],
  ['a step whose purpose has a loop', '1. Run `git fetch` to get the news for each branch.'],
  ['a step whose effect has a loop', '1. Run `git fetch`, which updates a ref for every branch.'],
  ['the step after a conditional one', `1. If it is dirty, say so.\n2. ${RUN}`],
  ['a step after bullets that are not indented', `1. Note these:\n- the date\n- the place\n2. ${RUN}`],
  ['steps after a finished sentence', `Write an appropriate note.\n\n1. ${RUN}`],
  ['a fence that makes a report', `## Step 1\n\nBuild the weekly report:\n${FETCH}`],
  ['the basic use in a step', `## Step 1\n\n### Basic usage\n${FETCH}`],
  ['steps that say how it works', `## How it works\n\n### Step 1: Get the news\n\n${RUN}`],
  ['steps after the trigger', `## Workflow\n\nWhen asked for news, do this:\n\n### Step 1\n\n${RUN}`],
  [
    'a tag that names the steps',
    `<purpose>\nNews.\n</purpose>\n\n<steps>\n1. ${RUN}\n   </steps>\n\n<notes>\nNone.\n</notes>`,
  ],
  ['headings that a tag wraps', `<instructions>\n## Workflow\n1. ${RUN}\n</instructions>`],
  [
    'a tag after one that wraps a topic',
    `<modes>\n<about>\n## Kinds\nMany.\n</about>\n</modes>\n<Steps>\n1. ${RUN}\n</Steps>`,
  ],
  ['what is done on activation', `## On activation\n\n1. ${RUN}\n\n## Workflow\n\n1. Write a note.`],
  ['the step that a jump lands on', `1. If it is clean, go to step 3.\n2. Tidy up.\n3. ${RUN}`],
  ['a step that a jump leads back over', `1. Look.\n2. ${RUN}\n3. If it is stale, go to step 1.`],
  ...[
    'Never skip step 2',
    "Don't skip step 2",
    'Do not ever skip step 2',
    'Do not go to step 3 yet',
    'Only proceed to step 3 later',
  ].map((firmer) => [`a step after "${firmer}"`, `1. ${firmer}.\n2. ${RUN}\n3. Tidy up.`]),
  ['what is due before an aside', `## Step 1\n\n**Before listing the options, get the news:**\n${FETCH}`],
])('required in %s', (_, body) => expect(targets(body)).toEqual(['git fetch']));

test.each([
  ['an optional step', `## Step 1: Sync (optional)\n\n${RUN}`],
  ['a step for the first run', `## Step 1: Sync (first run or on request)\n\n${RUN}`],
  ['an example in tags', `## Step 1\n\n<example>\nSay this.\n\n${RUN}\n</example>`],
  ['a tag in a fence', `## Habits\n${fence('<steps>', 'xml')}\n- ${RUN}\n${fence('</steps>', 'xml')}`],
  ['a step that another jumps over', `1. If it is clean, go straight to step 3.\n2. ${RUN}\n3. Write a note.`],
  [
    'a heading that another jumps over',
    `## Step 1\n\nLook. If it is new, jump to Step 3.\n\n## Step 2\n\n${RUN}\n\n## Step 3`,
  ],
  ['a range of skipped steps', `1. With --local, skip steps 2-4.\n2. Look.\n3. ${RUN}\n4. Tidy up.`],
  ['one recipe of several', `## Quick start\n\n### Short look\n\nLook.\n\n### Full sync workflow\n${FETCH}`],
  ['a list of labelled commands', `Update\n${FETCH}\nList\n${fence('ls')}`],
  ['a command that is left to the user', `## Step 1\n${fence('git fetch  # run by the user')}`],
  ['the case of a subcommand', `## Step 1: Do it\n\n### update\n\n${RUN}\n\n### list\n\nList.`],
  ['an option', `## Step 1\n\n### Option 2: Fetch\n\n${RUN}`],
  ['a lettered step', `## Step 1\n\n### Step 1b: Fetch\n\n${RUN}`],
  ['troubleshooting', `## Troubleshooting\n\n1. ${RUN}`],
  ['a case of a step', `## Step 1\n\n### Mercurial\n\nWait.\n\n### Git\n\n${RUN}`],
  ['a bold case', `## Step 1\n\n**For mirrors:**\n\n${RUN}`],
  ['a labelled bullet', '## Step 1\n\n- Mirror: run `git fetch`'],
  ['a conditional parent', `1. If it is stale:\n   - ${RUN}`],
  ['a loop', `For each remote:\n\n1. ${RUN}`],
  ['a loop after the order', '1. Run `git fetch` for each remote.'],
  ['a choice', `1. Choose a way:\n   - ${RUN}`],
  ['a section that opens with a condition', `## Step 1\n\nIf it is stale, sync it.\n\n${RUN}`],
  ['a step that may be skipped', `## Step 1\n\n${RUN}\n\nSkip this step offline.`],
  ['one of two procedures', `## Syncing\n\n1. ${RUN}\n\n## Cleaning\n\n1. Remove the cache.`],
  ['one of two workflows', `## Sync workflow\n\n1. ${RUN}\n\n## Purge workflow\n\n1. Remove the cache.`],
  ['numbered features', `## Features\n\n### 1. Fetch\n${FETCH}`],
  ['a list of commands', `## Execution commands\n${FETCH}`],
  ['one topic of a handbook', `${'## Topic\n\n'.repeat(8)}## Syncing\n\n1. ${RUN}`],
  ['general advice', `## Habits\n\n${RUN}`],
  ['a table', `## Step 1\n\n| Need | Do |\n|-|-|\n| news | ${RUN} |`],
  ['what a script does', `## Step 1\n\nThe script will:\n\n1. ${RUN}`],
  ['words for someone else', `## Step 1\n\nGive the reviewer this prompt:\n\n> ${RUN}`],
  ['a fence that illustrates', `## Step 1\n\nThe log then holds:\n${FETCH}`],
  ['a comment with a condition', `## Step 1\n${fence('# If it is stale\ngit fetch')}`],
  ['a remark with a condition', `## Step 1\n${fence('git fetch # when online')}`],
  ['a shell condition', `## Step 1\n${fence('if [ -d .git ]; then git fetch; fi')}`],
  ['a shell fallback', `## Step 1\n${fence('test -f fresh || git fetch')}`],
  ['a choice that bullets cut in two', `Choose a way:\n\n1. Wait:\n- an hour\n2. ${RUN}`],
  ['a list that depends on something', `Take the appropriate action:\n\n1. ${RUN}`],
  ['a report to show', `## Step 1\n\nDisplay this report:\n${FETCH}`],
  ['an account of how it works', `## How it works\n\n1. ${RUN}`],
  [
    'one of two procedures with named steps',
    `## Paper procedure\n\n### Paper Step 1: Print\n\n## Online procedure\n\n### Step 1: Sync\n\n${RUN}`,
  ],
  [
    'the procedure for one request of several',
    `## Workflow\n\nWhen asked for all of it:\n\n### Step 1\n\n${RUN}\n\n## Other uses\n\n### Only the totals`,
  ],
])('conditional in %s', (_, body) => {
  expect(targets(body)).toEqual([]);
  expect(targets(body, 'conditional')).toEqual(['git fetch']);
});

test.each([
  ['a template', `## Step 1\n\n\`\`\`\`markdown\n## Step 2\n1. ${RUN}${FETCH}\`\`\`\``],
  ['a here-document', `## Step 1\n${fence('cat <<EOF\ngit fetch\nEOF')}`],
  ['a comment', `<!--\n1. ${RUN}\n-->`],
  ['a very long template', fence(`1. ${RUN}\n`.repeat(3000), 'markdown')],
])('nothing is drawn from %s', (_, body) => expect([...targets(body), ...targets(body, 'conditional')]).toEqual([]));

test('a list of files to read is required, and an inventory is not', () => {
  const list = '- `references/tone.md`\n- [Rates](references/rates.md): by year';
  expect(targets(`## Read these first\n\n${list}`)).toEqual(['references/tone.md', 'references/rates.md']);
  expect(targets(`## References\n\n${list}`)).toEqual([]);
});

test('deliverables take the folder that is named before them', () => {
  expect(targets('## Output\n\nThese files must exist in `site/`: `letter.html`, `feed.xml`.')).toEqual([
    'site/letter.html',
    'site/feed.xml',
  ]);
});

test.each(['Mypy', '`mypy`'])('a program that some projects replace is not required: %s', (name) => {
  const step = `## Step 1\n${fence('# Linting with ruff\nruff check .\n# Type checking\nmypy .')}`;
  expect(targets(step)).toEqual(['ruff check', 'mypy']);
  expect(targets(`${step}\nIf the project has Pyright instead of ${name}, take that.`)).toEqual(['ruff check']);
});

test('a placeholder without brackets is no part of a file name', () => {
  expect(targets('1. Save it as `trips/city-name.md`.\n2. Write `rename.md`.')).toEqual(['trips/*.md', 'rename.md']);
});

test.each([
  ['Save it as `settings.tripDir/plan.md`.', ['**/plan.md']],
  ['Save it as `OUT_DIR/plan.md`.', ['**/plan.md']],
  ['Save it as `weeks/YYYY-Www.md`.', ['weeks/*.md']],
  ['Edit `go.mod` to hold the number that the tool wrote into `pins.toml`.', ['go.mod']],
  ['Update the note with what was saved to `pins.toml`.', []],
  ['Use the schema in `references/rates.md`.', ['references/rates.md']],
  ['Run `sha256sum site.zip`.', []],
])('the step "%s" requires %j', (step, required) => expect(targets(`1. ${step}`)).toEqual(required));

test('what an ordered command creates is required', () => {
  expect(targets(`## Step 1\n${fence('make site')}\nThis creates \`site/index.html\`.`)).toEqual([
    'make site',
    'site/index.html',
  ]);
});

test('the one script of a skill without steps is required, and one of two is not', () => {
  expect(targets(`## Usage\n${fence('python scripts/count.py a.csv')}`)).toEqual(['scripts/count.py']);
  expect(targets(`## Usage\n${fence('python scripts/count.py a.csv\nsh scripts/proof.sh')}`)).toEqual([]);
});
