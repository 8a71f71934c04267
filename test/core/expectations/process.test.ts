import { describe, expect, test } from 'vitest';
import { expectationNames } from '../../../core/model/expectation-names.js';
import { extract, fence, targets } from './support.js';

/** What a run may owe: always, or once it has done something. */
function owed(body) {
  const { expectations } = extract(body);
  const names = expectationNames(expectations);
  return expectations.flatMap(({ strength, only_if }, at) => (strength === 'required' || only_if ? [names[at]] : []));
}

describe('a step in words', () => {
  test.each([
    ['Ask the user which month to cover.', 'ask the user'],
    ['Show the draft and wait for approval.', 'ask the user'],
    ['Present the draft and ask how they want it changed.', 'ask the user'],
    ['Ask: "Would you like it shorter?"', 'ask the user'],
    ['Do not proceed until the user approves the draft.', 'ask the user'],
    ['Dispatch a reviewer subagent.', 'dispatch a reviewer'],
    ['Spawn a subagent to review the draft.', 'dispatch a reviewer'],
    ['Have a subagent review the draft.', 'dispatch a reviewer'],
    ['Request a review from the `fact-checker` agent.', 'dispatch fact-checker'],
    ['Use the Skill tool to invoke `page-layout`.', 'load page-layout'],
    ['All tests must pass before you commit.', 'run the tests'],
    ['Lint the whole project.', 'run the linter'],
    ['Start with a failing test.', 'write a test before you write source code'],
    ['Launch the `fact-checker` agent.', 'dispatch fact-checker'],
    ['Invoke the `page-layout` skill.', 'load page-layout'],
    ['Create a todo list of the sections.', 'update the to-do list'],
    ['Run the full test suite.', 'run the tests'],
    ['Launch the `fact-checker` and `editor` agents.', 'dispatch fact-checker'],
    ['Run `{project-root}/tools/sync.sh`.', 'run ./tools/sync.sh'],
    ['Run `bash "$AGENT_PROJECT_DIR/tools/sync.sh"`.', 'run bash tools/sync.sh'],
    ['Commit it:\n\n   ```sh\n   jj commit\n   ```', 'run jj'],
    ['Run: `pagectl merge --all`', 'run pagectl merge'],
    ['Commit the digest.', 'run git commit'],
    ['Create a commit.', 'run git commit'],
    ['Ask the `fact-checker` agent to read it.', 'dispatch fact-checker'],
    ['Hand the draft to a reviewer subagent.', 'dispatch a reviewer'],
    ['Spin up a reviewer.', 'dispatch a reviewer'],
    ['Present the draft for approval.', 'ask the user'],
    ['Only proceed after the user approves.', 'ask the user'],
    ['Start by reading `references/tone.md`.', 'read references/tone.md'],
    ['Run the tests (`npm test` or `pytest`).', 'run the tests'],
    ["Run the project's linter, e.g. `eslint .`.", 'run the linter'],
    ['Type check the project.', 'run the type check'],
    ['Document your findings in `notes/found.md`.', 'write notes/found.md'],
  ])('%s', (step, name) => expect(owed(`1. ${step}`)).toEqual([name]));

  test.each([
    'If the month is unclear, ask the user.',
    'Ask yourself whether it reads well.',
    'Tell the user to run the tests.',
    'Dispatch a reviewer subagent or read it yourself.',
    'Push back on vague requests.',
    'Ask: "Is this the root cause?"',
    'Start the agent server.',
    'Log files are in `logs/run.txt`.',
    'Run a script, e.g. `scripts/count.py`.',
    'Create a commit message.',
    'Push a design past its limits.',
    'Send the stop message to all agents.',
    'Mark the tasks complete in `plan.md`.',
    'Use `site:build-page` / `site:build-post`.',
    'Use `site:build-page` instead.',
    '**Argument is empty:** use the `ask_user_question` tool.',
    'Run one:\n   - `undo`: `git revert`',
    'Use this to design an agent.',
    'Run the report to get the agent list.',
    'Ask the user (or infer it from the request).',
    'Ask the user few questions, or none.',
    'Present several options with their trade-offs.',
    'Route to the appropriate page-layout skill.',
    'Call `save_state({done: true})`.',
    'Start it:\n\n   ```sh\n   task(kind="deep")\n   sync_latest_pages main\n   ```',
    'Run `source add`.',
    'Verify: `Next action`.',
    'Remove `drafts/lock.json`.',
    'Ask before deleting a page.',
    'Follow that skill to check it, present options, and publish.',
    'Run the agent on the benchmark.',
    'The reviewer should run the tests.',
    'Answer complaints with `assets/letter.html`.',
  ])('is not owed: %s', (step) => expect(owed(`1. ${step}`)).toEqual([]));
});

describe('firmer wording never loses a step', () => {
  const STEPS = [
    ['Read `references/tone.md`', 'references/tone.md'],
    ['Run `scripts/count.py`', 'scripts/count.py'],
    ['Ask the user which month to cover', 'the user'],
  ];
  const FIRMER = [
    (step) => `${step} first, before anything else.`,
    (step) => `${step}. Do not skip this step.`,
    (step) => `${step}, even if it seems small.`,
    (step) => `${step} (never skip this).`,
    (step) => `${step}, no matter what.`,
    (step) => `**IMPORTANT:** ${step} every time.`,
    (step) => `Do not forget to ${step[0].toLowerCase()}${step.slice(1)}.`,
    (step) => `${step}. This step is not optional.`,
  ];
  test.each(STEPS.flatMap(([step, target]) => FIRMER.map((firmer) => [firmer(step), target])))('%s', (step, target) =>
    expect(targets(`## Steps\n\n1. ${step}\n2. Answer briefly.`)).toEqual([target]),
  );
});

test.each([
  '## Done when\n\n- `scripts/proof.sh` passes.',
  'You are not finished until `scripts/proof.sh` exits 0.',
  `## Finish\n\nThis must pass:\n${fence('scripts/proof.sh')}`,
  `## Definition of done\n${fence('scripts/proof.sh')}`,
])('what defines being done is a check: %s', (end) => {
  const { expectations } = extract(`1. Answer briefly.\n\n${end}`);
  expect(expectations).toMatchObject([{ kind: 'verification', target: 'scripts/proof.sh', strength: 'required' }]);
});

test('a forced push may be banned in words', () => {
  expect(targets('Never force-push.', 'prohibited')).toEqual(['git push --force']);
});

test('a ban under "Done when" holds', () => {
  expect(targets('1. Answer.\n\n## Done when\n\n- Never run `git push`.', 'prohibited')).toEqual(['git push']);
});

test.each([
  ['a template to write out', `1. Write a note containing:\n${fence('npm run release')}`],
  ['a nested template', `1. Use this form:\n\n\`\`\`\`markdown\n## Step 1\n${fence('npm run release')}\n\`\`\`\``],
  ['an option', `1. Set up.\n\n   **Option A: Create a branch**\n${fence('git pull').replaceAll('\n', '\n   ')}`],
  ['what follows a bold condition', '1. Set up.\n\n   **If it is new**, look around.\n\n   Run `git pull`.'],
  ['steps in pseudo-code', `## Process\n${fence('1. Run the tests\n2. Commit', '')}`],
  ['a look at the state', `## Step 1: Gather context\n${fence('git status\ngh pr view')}`],
])('nothing is owed from %s', (_, body) => expect(owed(body)).toEqual([]));

test.each(['If nothing is new, stop.', 'Get approval from the user.'])(
  'the step after "%s" is not always owed',
  (exit) => {
    const push = extract(`1. ${exit}\n2. Run \`git push\`.`).expectations.find(({ target }) => target === 'git push');
    expect(push).toMatchObject({ strength: 'conditional', only_if: expect.any(Array) });
  },
);

test('a list to be done in order is the procedure, whatever its title', () => {
  const list = 'Create a task for each of these and complete them in order:\n\n1. Run `scripts/count.py`.';
  const other = '## Tone\n\n1. Read the old digests.\n2. Copy their voice.';
  expect(owed(`## Tick sheet\n\n${list}\n\n${other}`)).toEqual(['update the to-do list', 'run scripts/count.py']);
});

test('a flowchart requires the boxes that every path passes', () => {
  const graph = `digraph { "Start" -> "Is it long?"; "Is it long?" -> "Dispatch an explorer subagent";
    "Is it long?" -> "Dispatch a reviewer subagent"; "Dispatch an explorer subagent" -> "Dispatch a reviewer subagent";
    "Dispatch a reviewer subagent" -> "Done" }`;
  expect(targets(`## Process\n${fence(graph, 'dot')}`)).toEqual(['a reviewer']);
  expect(targets(`## Process\n${fence('digraph { "unclosed', 'dot')}`)).toEqual([]);
});

describe('a rule outside the procedure', () => {
  const namesOf = (rule, keep) => {
    const { expectations } = extract(`# Digest\n\n## Rules\n\n- ${rule}`);
    return expectationNames(expectations).filter((_, at) => keep(expectations[at]));
  };
  const canFlag = ({ strength, only_if }) => strength !== 'conditional' || only_if;

  test.each([
    ['Do not spawn sub-agents.', 'never dispatch a subagent'],
    ['Never edit source files — only report.', 'never write source code'],
    ['Never amend a commit.', 'never run git commit --amend'],
    ['Never skip hooks.', 'never run git commit --no-verify or run git push --no-verify'],
    [
      'Run `make check` before you open a PR.',
      'never run gh pr create after you write source code and before you verify make check',
    ],
  ])('%s', (rule, name) => expect(namesOf(rule, canFlag)).toEqual([name]));

  test.each([
    'Run the tests before committing a migration.',
    'Consider running the tests before committing.',
    'If it is a large change, run the tests before you push.',
    'Do not run the tests before committing.',
    'Never push without asking the user.',
    'Before you commit:\n  - Test fix: run the tests',
    'Never amend a published commit.',
    'Do not commit — unless the user asks.',
    'Never commit:\n  - secrets',
    'Do not use subagents.\n- If it is long, dispatch a reviewer subagent.',
  ])('%j flags nothing', (rule) => expect(namesOf(rule, canFlag)).toEqual([]));

  test.each([
    ["Read the project's `STYLE.md`.", 'read STYLE.md'],
    ['Run `$page-layout` on it.', 'load page-layout'],
    ['Invoke `Skill({ skill: "layout" })`.', 'load layout'],
    ['Call `get_pages`.', 'call get_pages'],
    ['Search the web for the source.', 'call WebSearch'],
    ['Create a worktree.', 'run git worktree add'],
    ['Make sure that it compiles.', 'run the build'],
  ])('%s can be confirmed', (rule, name) => expect(namesOf(rule, () => true)).toEqual([name]));
});

describe('a tool call that is written out in a fence', () => {
  const namesIn = (code, language = '') =>
    expectationNames(extract(`## Step 1: Look it over\n${fence(code, language)}`).expectations);

  test.each([
    ['Task(subagent_type="code-reviewer", prompt="Look")', 'dispatch a reviewer'],
    ['const found = await Agent({\n  subagent_type: "general-purpose",\n})', 'dispatch a subagent'],
    ['Skill({\n  skill: "site:layout"\n})', 'load site:layout'],
  ])('%j is owed in a step, unless the code branches', (code, name) => {
    expect(owed(`## Step 1: Look it over\n${fence(code, '')}`)).toEqual([name]);
    expect(owed(`## Step 1: Look it over\n${fence(`if long:\n  ${code}`, '')}`)).toEqual([]);
    expect(owed(`## Examples\n${fence(code, '')}`)).toEqual([]);
  });

  test('of another tool can only be confirmed', () => {
    const code = 'AskUserQuestion({ questions })\nTodoWrite { todos: [] }\nmcp__wiki__search({ query })';
    expect(namesIn(code, 'js')).toEqual(['ask the user', 'update the to-do list', 'call mcp__wiki__search']);
    expect(owed(`## Step 1: Look it over\n${fence(code, 'js')}`)).toEqual([]);
  });

  test("is not a library's class of the same name", () =>
    expect(namesIn('task = Task(description="Write", agent=writer)\nSkill(name)', 'python')).toEqual([]));
});
