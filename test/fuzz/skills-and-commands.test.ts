// Real skills and commands, damaged. The tests beside each reader build theirs from tokens.
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matchesGlob } from '../../core/util/globs.js';
import { isOutput } from '../../core/lifecycle/checks/matching.js';
import { stepSchema } from '../../core/model/facts.js';
import { parseCommand } from '../../core/shell/parse-command.js';
import { describeStep, matchesCommand } from '../../core/shell/shape.js';
import { readSkillFolder } from '../../core/skills/read-folder.js';
import { ROOT, Sandbox, filesUnder } from '../support/sandbox.js';
import { SOURCES } from '../support/sources.js';
import { PATIENCE, edits, garbled, oneOf, placesIn, rounds } from './support.js';

const MARKDOWN = (
  '\n¦\n\n¦\r¦\t¦    ¦`¦```¦```sh\n¦# ¦1. ¦- ¦> ¦**¦_¦[¦](¦)¦<¦<!--¦\\¦\0¦\u202e¦---\n¦: ¦*¦/¦.¦$(¦|¦' +
  'Never ¦unless ¦If ¦ and ¦ or ¦Run `¦Write to `¦scripts/¦../¦`*`¦constructor¦__proto__'
).split('¦');
const SHELL = (
  '$(¦)¦(¦{¦}¦${¦$((¦[[¦]]¦\'¦"¦`¦\\¦;¦&&¦||¦|¦&¦>¦<¦<<E¦<<<¦#¦*¦~¦=¦-¦--¦-c¦/¦..¦$1¦$@¦{a,b}¦' +
  ' ¦\n¦\nE\n¦\0¦cd ¦env ¦bash ¦xargs ¦eval ¦if ¦case ¦f() ¦ constructor ¦ __proto__ '
).split('¦');

const COMMANDS = [
  ...new Set(
    SOURCES.filter(({ format }) => format.channel === 'hook')
      .flatMap(({ records }) => placesIn(records))
      .flatMap(([holder, key]) => (key === 'command' && typeof holder[key] === 'string' ? [holder[key]] : [])),
  ),
];

test(
  'a damaged SKILL.md gives expectations on its own lines, each of which can be checked',
  async () => {
    const box = new Sandbox();
    const nursery = path.join(ROOT, 'test/recorder/nursery');
    const texts = filesUnder(nursery)
      .filter((file) => file.endsWith('SKILL.md'))
      .map((file) => fs.readFileSync(file, 'utf8'));
    const folder = box.restore(path.join(nursery, 'skills/watering-plan'), 'watering-plan');
    const steps = COMMANDS.slice(0, 10).flatMap((command) => parseCommand(command, '/p'));
    let [found, round] = [0, 0];
    const property = fc.asyncProperty(oneOf(texts), oneOf(texts), edits, async (first, second, changes) => {
      const text = garbled(first + second, changes, MARKDOWN);
      // An unchanged size and time would be taken for an unchanged file.
      fs.utimesSync(box.write(path.join(folder, 'SKILL.md'), text), ++round, round);
      const { version, problems } = (await readSkillFolder(folder)) ?? expect.unreachable();
      const lines = text.split(/\r\n?|\n/).length;
      for (const { line } of [...problems, ...(version?.expectations ?? [])])
        expect(line ?? 1).toBeLessThanOrEqual(lines);
      for (const { target } of version?.expectations ?? []) {
        found++;
        expect(target).toMatch(/^\P{Cc}+$/u);
        isOutput(target, '/p/out/plan.md');
        for (const step of steps) matchesCommand(target, step);
      }
    });
    await fc.assert(property, rounds(60));
    expect(found).toBeGreaterThan(20);
  },
  PATIENCE,
);

test(
  'a damaged command gives steps that pass the allow-list whole, and can be shown and matched',
  () => {
    const property = fc.property(
      oneOf(COMMANDS),
      oneOf(COMMANDS),
      edits,
      fc.nat(12),
      (first, second, changes, most) => {
        const line = garbled(`${first}; ${second}`, changes.slice(0, 1 + most), SHELL);
        for (const step of parseCommand(line, '/p')) {
          expect(stepSchema.parse(step)).toEqual(step);
          expect(describeStep(step)).not.toMatch(/\p{Cc}/u);
          matchesCommand(line, step);
        }
      },
    );
    fc.assert(property, rounds(600));
  },
  PATIENCE,
);

test('a glob matches as its regular expression would, and at once however many stars it has', () => {
  const wild = { '**/': '(?:.*/)?', '**': '.*', '*': '[^/]*' };
  const text = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 7 });
  const property = fc.property(text('a', 'b', '/', '*', '*'), text('a', 'b', '/'), (glob, file) => {
    const pattern = new RegExp(`^${glob.replace(/\*\*\/|\*\*|\*/g, (stars) => wild[stars])}$`);
    expect(matchesGlob(glob, file)).toBe(pattern.test(file));
  });
  fc.assert(property, rounds(3000));
  expect(isOutput(`${'*a'.repeat(40)}*b*`, 'a'.repeat(1000))).toBe(false);
});

test.each([
  ['body_too_complex', `---\nname: a\n---\n${`${'- '.repeat(2000)}x\n\n`.repeat(200)}`],
  [
    'file_too_large',
    `---\nname: a\n${Array.from({ length: 9000 }, (_, at) => `${'k'.repeat(80)}${at}: 1\n`).join('')}---\n`,
  ],
])('a skill that would take minutes to parse has the problem %s', async (code, text) => {
  const skill = await readSkillFolder(path.dirname(new Sandbox().write('a/SKILL.md', text)));
  expect(skill?.problems).toContainEqual(expect.objectContaining({ code }));
});
