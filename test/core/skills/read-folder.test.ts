import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { withOwnFile } from '../../../core/expectations/stated/read-file.js';
import { readSkillFolder } from '../../../core/skills/read-folder.js';
import { FLAWED_SKILLS, skillDisk, skillText } from '../../support/skill-files.js';

const BODY = '# Steps\n\n1. Read `references/style.md`.\n2. Run `scripts/make.sh`.\n';
const HEAD = '---\nname: x\ndescription: Make a thing.\n---\n';

async function read(text: string | Buffer, files: Record<string, string | Buffer> = {}) {
  const disk = skillDisk();
  const all = { 'SKILL.md': text, 'references/style.md': 'Short.', 'scripts/make.sh': 'true', ...files };
  for (const [name, content] of Object.entries(all)) disk.put(`x/${name}`, content);
  return (await readSkillFolder(disk.at('x')))!;
}

describe('frontmatter', () => {
  test('a clean skill has its fields, files and expectations, and no problem', async () => {
    const more = 'license: MIT\ncompatibility: 1.10\nallowed-tools: Bash(git add:*) Read\nmetadata: { team: Hidden }\n';
    const { version, problems } = await read(`---\nname: x\ndescription: Make a thing.\n${more}---\n${BODY}`);
    expect(problems).toEqual([]);
    expect(version).toMatchObject({
      name: 'x',
      license: 'MIT',
      compatibility: '1.10',
      allowed_tools: ['Bash(git add:*)', 'Read'],
      files: ['references/style.md', 'scripts/make.sh'],
    });
    expect(version.expectations.map(({ target, line }) => [target, line])).toEqual([
      ['references/style.md', 11],
      ['scripts/make.sh', 12],
    ]);
    expect(JSON.stringify(version)).not.toMatch(/Hidden|Steps/);
  });

  test.each([
    ['a BOM', `\ufeff${HEAD}${BODY}`],
    ['CRLF', (HEAD + BODY).replaceAll('\n', '\r\n')],
    ['CR', (HEAD + BODY).replaceAll('\n', '\r')],
  ])('%s gives the same version', async (_, text) => {
    expect((await read(text)).version).toEqual((await read(HEAD + BODY)).version);
  });

  test.each([
    ['spaces after the fences', HEAD.replaceAll('---', '--- \t'), 0],
    ['a folded block', '---\nname: x\ndescription: >\n  Make a\n  thing.\n---\n', 2],
    ['a folded block with spaces at its line ends', '---\nname: x\ndescription: >  \n  Make a  \n  thing.  \n---\n', 2],
    ['a literal block', '---\nname: x\ndescription: |\n  Make a thing.\n---\n', 1],
    ['flow style', '---\n{ name: x,\n  description: "Make a thing." }\n---\n', 0],
  ])('%s reads like the clean file', async (_, head, extraLines) => {
    const [clean, { version, problems }] = [await read(HEAD + BODY), await read(head + BODY)];
    expect([version.name, version.description, problems]).toEqual(['x', 'Make a thing.', []]);
    expect(version.expectations).toEqual(clean.version.expectations.map((e) => ({ ...e, line: e.line + extraLines })));
  });

  test.each([HEAD.replaceAll(': ', ':\u00a0'), HEAD.replace('description: ', 'description:\u00a0')])(
    'a no-break space after a key is named, and the values are read',
    async (head) => {
      const { version, problems } = await read(head + BODY);
      expect(version).toMatchObject({ name: 'x', description: 'Make a thing.' });
      expect(problems.at(-1)).toMatchObject({ line: 3, message: expect.stringContaining('no-break space') });
    },
  );

  test('a colon in the description is read, and costs no other key', async () => {
    const folder = await read(`---\nname: x\ndescription: Do this: then that\nlicense: >\n  MIT\n---\n${BODY}`);
    expect(folder.frontmatter.status).toBe('broken');
    expect(folder.version).toMatchObject({ name: 'x', description: 'Do this: then that', license: 'MIT' });
    expect(folder.problems).toMatchObject([{ code: 'yaml_unquoted', file: 'SKILL.md', line: 3 }]);
  });

  test.each([
    ...FLAWED_SKILLS,
    { code: 'value_cut', line: 3, text: '---\nname: x\ndescription: Post in #general\n---\nGreet the user.' },
    { code: 'unknown_key', line: 4, text: skillText('x', 'allowed_tools: Read\n') },
    { code: 'allowed_tools_form', line: 4, text: skillText('x', 'allowed-tools: Read, Grep\n') },
    { code: 'metadata_not_text', line: 4, text: skillText('x', 'metadata: { a: [b] }\n') },
    { code: 'license_not_text', line: 4, text: skillText('x', 'license: [MIT]\n') },
    { code: 'body_empty', line: 4, text: HEAD },
    { code: 'body_too_long', line: 5, text: HEAD + 'Greet the user.\n\n'.repeat(300) },
  ])('$code is found on line $line', async ({ code, line, text }) => {
    const { problems } = await read(text);
    expect(problems).toContainEqual(expect.objectContaining({ code, line }));
    expect(JSON.stringify(problems)).not.toContain('Greet');
  });

  test('any frontmatter is read, and a broken one always has an error', async () => {
    const piece = fc.constantFrom(
      ...'name:|description: |__proto__: |\n|\n  |\t|- |: |"|[|{|*a|&a |!!x |>|#|x|? |%'.split('|'),
    );
    const property = fc.asyncProperty(fc.array(piece, { maxLength: 14 }), async (pieces) => {
      const { frontmatter, problems } = await read(`---\n${pieces.join('')}\n---\n${BODY}`);
      const faulty = problems.some(({ code }) => code.startsWith('yaml_'));
      expect(faulty).toBe(frontmatter.status === 'broken');
    });
    await fc.assert(property, { seed: 3, numRuns: 200 });
  });
});

describe('files', () => {
  test('what tools leave behind makes no new version', async () => {
    const litter = [
      '.git/HEAD',
      'node_modules/a/b.js',
      'scripts/__pycache__/a.pyc',
      'env/pyvenv.cfg',
      'env/bin/python',
    ];
    const { version } = await read(HEAD + BODY, Object.fromEntries(litter.map((name) => [name, 'x'])));
    expect(version).toEqual((await read(HEAD + BODY)).version);
  });

  test('links are followed, but not in circles', async () => {
    const disk = skillDisk();
    disk.skill('all/x');
    disk.skill('all/y');
    disk.put('shared/a.md', 'A');
    const links = { refs: 'shared', 'b.md': 'shared/a.md', self: 'all/x', up: 'all', loop: 'all/x/loop', gone: 'none' };
    for (const [name, target] of Object.entries(links)) disk.link(`all/x/${name}`, target);
    disk.link('shared/again', 'shared');
    expect((await readSkillFolder(disk.at('all/x')))?.version.files).toEqual(['b.md', 'refs/a.md']);
  });

  test('a huge bundle is cut, deep files first, and says so', async () => {
    const many = Array.from({ length: 2100 }, (_, at) => [`assets/icons/${at}.svg`, '']);
    const { version, problems } = await read(HEAD + BODY, Object.fromEntries(many));
    expect(version.files).toContain('scripts/make.sh');
    expect(version.files.length).toBeLessThan(2000);
    expect(problems).toMatchObject([{ code: 'too_many_files' }]);
  });

  test.each(['expectations.yml', 'Expectations.yaml', 'expectation.yaml'])(
    '%s is said not to be read',
    async (file) => {
      expect((await read(HEAD + BODY, { [file]: '' })).problems).toMatchObject([
        { code: 'expectations_misnamed', file },
      ]);
    },
  );

  test('an expectations.yaml that is not UTF-8 is named', async () => {
    const { problems } = await withOwnFile(
      await read(HEAD + BODY, { 'expectations.yaml': Buffer.from('a: b', 'utf16le') }),
    );
    expect(problems).toMatchObject([{ code: 'not_utf8', file: 'expectations.yaml' }]);
  });

  test('a folder without a readable SKILL.md is no skill', async () => {
    const disk = skillDisk();
    disk.put('plain/README.md', '');
    disk.put('folder/SKILL.md/a', '');
    disk.link('dangling/SKILL.md', 'none');
    disk.link('loop', 'loop');
    for (const name of ['plain', 'plain/README.md', 'folder', 'dangling', 'loop', 'none']) {
      expect(await readSkillFolder(disk.at(name))).toBeUndefined();
    }
  });
});

test('an unchanged skill is not read again, and every kind of edit is a new, later version', async () => {
  const disk = skillDisk();
  disk.skill('x');
  disk.put('x/a.sh', 'one');
  await sleep(150);
  let last = (await readSkillFolder(disk.at('x')))!;
  expect((await readSkillFolder(disk.at('x')))?.version).toBe(last.version);
  const edits = [
    () => {
      disk.put('x/a.sh', 'two');
      fs.utimesSync(disk.at('x/a.sh'), 1, 1);
    },
    () => fs.renameSync(disk.at('x/a.sh'), disk.at('x/b.sh')),
    () => fs.rmSync(disk.at('x/b.sh')),
    () => fs.appendFileSync(disk.at('x/SKILL.md'), 'More.'),
  ];
  for (const edit of edits) {
    edit();
    await sleep(150);
    const next = (await readSkillFolder(disk.at('x')))!;
    expect(next.version.digest).not.toBe(last.version.digest);
    expect(next.changed_at).toBeGreaterThan(last.changed_at);
    last = next;
  }
});
