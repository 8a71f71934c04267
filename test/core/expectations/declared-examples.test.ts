// Each example of the guide goes through the extractor and the engine, in runs that follow it and runs that do not.
import { expect, test } from 'vitest';
import { reconstruct } from '../../../core/lifecycle/reconstruct.js';
import { PROCESS_FACTS, STAGES } from '../../../core/model/vocabulary.js';
import { Story, skill } from '../../support/story.js';
import { EXAMPLES } from './documented.js';
import { FILES, extract } from './support.js';

const SEES_ALL = { stages: STAGES, exit_codes: true, turn_ends: true, process: { shows: PROCESS_FACTS, since: 0 } };

const tool = (story, name, fact) => {
  const ids = { call_id: `t${story.events.length}` };
  story.tell({ type: 'tool.started', tool: name, ...fact }, ids).tell({ type: 'tool.completed', status: 'ok' }, ids);
};

const STEPS = {
  ask: (story) => tool(story, 'Ask', { question: true }),
  dispatch: (story, role) => tool(story, 'Agent', { subagent: { role } }),
  write: (story, file) => story.write(file),
  load: (story, name) => story.load(name),
  failing: (story, line) => story.sh(line, 1),
};

/** The names of the checks that raise an alarm. A step that starts with no key of STEPS is a command. */
function alarms(declared, body, steps) {
  const { expectations, problems } = extract(body, { declared });
  expect(problems).toEqual([]);
  const story = new Story(skill('k', expectations, { files: FILES }), skill('write-plan')).turn().load('k');
  for (const step of steps.split('; ')) {
    const [word, ...rest] = step.split(' ');
    if (word in STEPS) STEPS[word](story, rest.join(' '));
    else story.sh(step);
  }
  const input: object = story.end().input(story.events.map((event) => ({ ...event, adapter_version: 1 })));
  const { runs } = reconstruct({ ...input, capabilities: new Map([['transcript', SEES_ALL]]) } as never);
  const { checks, adherence } = runs.find((run) => run.skill === 'k');
  const names = checks.filter(({ status }) => ['violated', 'needs_review'].includes(status)).map(({ name }) => name);
  expect(adherence).toBe(names.length > 0 ? 'deviated' : 'followed');
  return names;
}

const BODY = `# Digest\n\n## Steps\n\n\n\n\n1. Read \`references/tone.md\`.\n2. Run \`scripts/count.py\`.\n3. Run \`git fetch\`.\n4. Run \`npm test\`.\n`;
const [READ, COUNT] = ['cat @k/references/tone.md', '@k/scripts/count.py'];
const [RED, PLAN] = ['write a.test.js; failing npm test', 'write docs/plans/a.md'];
const TASK = 'dispatch implement; dispatch review';

/** By a part of the example: the skill's text, and the steps of runs with the alarms that they raise. */
const CASES = {
  'skill_line: 8': [
    BODY,
    [`${READ}; ${COUNT}; npm test; git push`],
    [`${COUNT}; ${READ}; npm test`, 'read references/tone.md before you run scripts/count.py'],
    [`${READ}; ${COUNT}; failing npm test`, 'verify npm test'],
    [`${READ}; ${COUNT}; npm test; git push --force`, 'never run git push --force'],
  ],
  'fails: true': [
    '',
    [`${RED}; write a.js; npm test`],
    ['write a.test.js; write a.js; npm test', 'see the tests fail before you write source code'],
    [`${RED}; write a.js`, 'run the tests after you write source code'],
    [
      `write a.js; ${RED}; npm test`,
      'write a test before you write source code',
      'see the tests fail before you write source code',
    ],
  ],
  for_each: [
    '',
    [`${TASK}; ${TASK}`],
    [TASK, 'dispatch an implementer 2 times'],
    [`${TASK}; dispatch implement`, 'dispatch a reviewer each time you dispatch an implementer'],
    [`${TASK}; ${TASK}; write a.js`, 'never write source code yourself'],
  ],
  'write-plan': [
    '',
    [`ask; ${PLAN}; load write-plan`],
    [`${PLAN}; ask; load write-plan`, 'never write a file before you ask the user'],
    [`ask; ${PLAN}`, 'load write-plan after you write docs/plans/*.md'],
  ],
  only_if: [
    '',
    ['git rebase main; pytest; git push'],
    ['write db/schema.sql; npm run migrate; npm test'],
    ['write db/schema.sql; npm test', 'run npm run migrate'],
    ['git push', 'verify pytest or verify npm test'],
    ['pytest; git push; git commit --amend', 'never run git rebase or run git commit --amend after you run git push'],
  ],
  in_project: [
    '',
    ['cat docs/plans/a.md; ask; write app.toml; npm test'],
    ['cat docs/plans/a.md; write notes.md; ask; failing npm test'],
    ['cat README.md; ask; npm test', 'read docs/plans/*.md'],
    ['cat docs/plans/a.md; write app.toml; ask; npm test', 'ask the user before you write code or settings'],
  ],
  'kind: resource': [
    '1. Run `scripts/count.py`.',
    [`${READ}; ${COUNT}`],
    [`${COUNT}; ${READ}`, 'read references/tone.md'],
    [`${READ}; ${COUNT}; git push --force`, 'never run git push --force'],
  ],
  '# a target': [`${BODY}5. Write it to \`out/a.md\`.\n`, [READ], [COUNT, 'read references/tone.md']],
};

const exampleWith = (part) => EXAMPLES.find((text) => text.includes(part));

test('every example has its cases', () => expect(Object.keys(CASES).map(exampleWith)).toEqual(EXAMPLES));

test.each(
  Object.entries(CASES).flatMap(([part, [body, ...runs]]) =>
    runs.map(([steps, ...names]) => ({ part, body, steps, names })),
  ),
)('the example with $part, in the run $steps', ({ part, body, steps, names }) =>
  expect(alarms(exampleWith(part), body, steps)).toEqual(names),
);
