import fs from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { EditedSkill, STEPS, entries } from '../../../support/edited-skill.js';
import { scannedRuns } from '../../../support/in-process.js';
import { completion, mockModel } from '../../../support/mock-model.js';

const GOOD = `extract: false\n${entries('run: make dig, skill_line: 5', 'run: make water, skill_line: 7')}`;
const GONE = entries('run: make, skill_line: 70, line_hash: abcdef');
const ending = (choice) => ({
  body: JSON.stringify({ choices: [{ message: { content: 'expectations:' }, ...choice }] }),
});

async function setUp(...replies) {
  const skill = new EditedSkill().run('make dig', 'cat zqrunfile.txt').run('make dig');
  const model = await mockModel();
  model.reply = () => replies.shift();
  const draft = (...args) =>
    skill.box.sri('skills', 'draft', 'beds', '--endpoint', model.endpoint, '--model', 'm1', ...args);
  return { box: skill.box, model, draft, file: `${skill.box.state}/expectations/beds.yaml` };
}

test('nothing is sent without consent, and nothing is saved without --save', async () => {
  const { box, model, draft, file } = await setUp(completion(`Here it is:\n\`\`\`yaml\n${GOOD}\`\`\`\nEnjoy.`));
  expect(await draft()).toMatchObject({ code: 1, stderr: expect.stringMatching(/7 lines.*m1 at http:[^]*--yes/) });
  expect(model.requests).toEqual([]);

  const { code, stdout } = await draft('--yes');
  expect([code, fs.existsSync(file)]).toEqual([0, false]);
  expect(stdout).toMatch(/! +7 +run make water +2[^]*alarms on nearly every run/);
  const [{ content }] = model.requests[0].body.messages;
  expect(`${content}\n`).toBe((await box.sri('skills', 'draft', 'beds', '--print-prompt')).stdout);
  expect(content).toContain(`6| 2. ${STEPS[1]}`);
  expect(content).not.toMatch(new RegExp(`zqrunfile|${box.home}`));
});

test('an answer with errors is asked for once more, and the saved draft holds for past runs', async () => {
  const bad = entries('run: make dig, skill_line: 70', 'read: gone.md, skill_line: 5');
  const { box, model, draft, file } = await setUp(completion(bad), completion(`# zqcomment\n${GOOD}`));
  expect(JSON.parse((await draft('--yes', '--save', '--json')).stdout)).toMatchObject({ saved: file });
  expect(model.requests[1].body.messages[0].content).toMatch(
    /line 2: SKILL\.md ends at line 7[^]*line 3: `read` needs/,
  );
  expect(fs.readFileSync(file, 'utf8')).not.toMatch(/zqcomment|zqmarker/);
  expect(parse(fs.readFileSync(file, 'utf8'))).toMatchObject({ drafted_by: 'm1', extract: false });
  const [run] = await box.json('runs');
  expect(run.checks).toMatchObject([
    { drafted: true, status: 'satisfied' },
    { drafted: true, status: 'needs_review' },
  ]);
  expect((await box.sri('show', run.id)).stdout).toContain('drafted by a model');
  expect((await draft('--yes', '--save')).stderr).toContain('--force');
  expect(model.requests).toHaveLength(2);

  // On a machine that never saw the text that it was drafted for, each entry finds its line by its hash.
  const other = new EditedSkill().write(['Put on gloves.', ...STEPS.slice(1)].reverse()).run();
  other.box.write('garden/.sri/expectations/beds.yaml', fs.readFileSync(file));
  expect((await scannedRuns(other.box))[0].checks).toMatchObject([{ target: 'make water', skill_line: 5 }]);
});

test.each([
  ['a refusal', [ending({ message: { content: null, refusal: 'No.' } })], /refused to answer/],
  ['a filtered answer', [ending({ finish_reason: 'content_filter' })], /refused to answer/],
  ['an answer that is cut off', [ending({ finish_reason: 'length' })], /cut off/],
  ['an HTTP error', [{ status: 401, body: 'zqkey' }], /answered 401/],
  ['prose, twice', [completion('I cannot.'), completion('Sorry.')], /no `expectations` list/],
  ['a line that the skill lacks, twice', [completion(GONE), completion(GONE)], /no line with this `line_hash`/],
])('%s is named, and nothing is saved', async (_, replies, message) => {
  const { draft, file } = await setUp(...replies);
  const { code, stderr } = await draft('--yes', '--save');
  expect([code, fs.existsSync(file)]).toEqual([1, false]);
  expect(stderr).toMatch(message);
  expect(stderr).not.toContain('zqkey');
});

test.each([
  ['project', 'garden/.sri/expectations/beds.yaml'],
  ['skill', 'garden/.claude/skills/beds/expectations.yaml'],
])('--from takes an answer as an editor saved it, and --save %s puts it in its place', async (where, saved) => {
  const { box } = new EditedSkill().run('make dig', 'make mulch');
  box.write('garden/answer.txt', `\ufeff\`\`\`yaml\n${GOOD}\`\`\`\n`.replaceAll('\n', '\r\n'));
  const result = await box.json('skills', 'draft', 'beds', '--from', 'answer.txt', '--save', where);
  expect(result).toMatchObject({ saved: `${box.home}/${saved}`, changed: [{ from: 'followed', to: 'deviated' }] });
  expect((await box.json('runs'))[0].adherence).toBe('deviated');
});

test('with no model at hand, the other ways are named', async () => {
  const { box } = new EditedSkill();
  box.env.PATH = '';
  expect((await box.sri('skills', 'draft', 'beds', '--yes')).stderr).toMatch(/No model was found[^]*--print-prompt/);
});
