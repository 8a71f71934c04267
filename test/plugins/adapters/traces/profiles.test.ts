import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { profileNames, versionsOf } from '../../../../plugins/adapters/traces/profile/load.js';
import { asExpected } from '../../../support/in-process.js';
import { ROOT, filesUnder } from '../../../support/sandbox.js';
import { asLines, gardenTrace, recordsAs, vendorExports } from '../../../support/vendors.js';
import { importing } from './support.js';

const profileOf = (title) => title.split(':')[0];

test(
  'every profile is known by its content, finds the run with its work, and passes over the decoy',
  () =>
    importing(async ({ take, runs }) => {
      const titles = Object.keys(vendorExports());
      expect([...new Set(titles.map(profileOf))].sort()).toEqual(profileNames());
      const seen = new Set();
      for (const [at, title] of titles.entries()) {
        const report = await take(vendorExports(gardenTrace(), at + 1)[title]);
        expect(report, title).toMatchObject({
          profile: profileOf(title),
          profile_version: versionsOf(profileOf(title)).at(-1),
          records: title.startsWith('atif') ? 7 : 8,
          rejected: 0,
          skills: [{ skill: 'watering-plan', runs: 1 }],
        });
        const [run, ...others] = (await runs()).filter(({ id }) => !seen.has(id));
        seen.add(run.id);
        expect(others, title).toEqual([]);
        expect(run, title).toMatchObject({
          started_at: expect.stringMatching(/^2026-03-01T09:00:0/),
          channels: ['import'],
        });
        expect(run.activation.asserted_by, title).toEqual([`${profileOf(title)}:tool:Skill`]);
        // The `git push` lies beside the skill's span, and is not its work.
        expect(asExpected(run), title).toEqual({
          skill: 'watering-plan',
          loaded: true,
          mode: 'tool',
          read: ['references/zones.md'],
          executed: { 'scripts/forecast.sh': 3 },
          written: ['out/plan.md'],
          verification: 'not_run',
          violated: [],
          verdict: 'failed',
          first_boundary: 'resources',
        });
      }
    }),
  180_000,
);

test('a released version never changes: write the next one', () => {
  const folder = path.join(ROOT, 'profiles');
  // Comments and the words for people may be mended.
  const meaning = (file) => {
    const { description: _, basis: __, full_export: ___, ...rules } = parse(fs.readFileSync(file, 'utf8'));
    return createHash('sha256').update(JSON.stringify(rules)).digest('hex').slice(0, 12);
  };
  const digests = filesUnder(folder).map((file) => [path.relative(folder, file), meaning(file)]);
  expect(Object.fromEntries(digests)).toMatchInlineSnapshot(`
    {
      "atif/v1.yaml": "32580ac66718",
      "conventions/v1.yaml": "55d4f83a77c7",
      "datadog/v1.yaml": "ebe126822d4d",
      "datadog/v2.yaml": "8d64ff89cc54",
      "jaeger/v1.yaml": "e4a4d03ac3b4",
      "langfuse/v1.yaml": "814399b72816",
      "langfuse/v2.yaml": "51bc3a3decd2",
      "langsmith/v1.yaml": "8feb9822348d",
      "langsmith/v2.yaml": "97c7049b6b87",
      "otlp/v1.yaml": "c4e1a9b9cfb3",
      "phoenix/v1.yaml": "990ba9392edc",
      "weave/v1.yaml": "ff84aec16800",
      "weave/v2.yaml": "05f21e862aa6",
      "zipkin/v1.yaml": "06cc031cf301",
    }
  `);
});

test('a version can be pinned, and one that does not exist is named', () =>
  importing(async ({ take }) => {
    const content = asLines(recordsAs('langfuse'));
    expect(await take(content, { profile: 'langfuse@1' })).toMatchObject({ profile_version: 1, runs: 1 });
    await expect(take(content, { profile: 'langfuse@7' })).rejects.toThrow('has no version 7');
    await expect(take(content, { profile: 'longfuse' })).rejects.toThrow('There is no profile "longfuse"');
  }));

test("a user's profile loads by its path, and adds to the one that it extends", () =>
  importing(async ({ box, ask, take }) => {
    const spans = gardenTrace().map((span) =>
      span.id === 7 ? { ...span, attributes: { playbook: 'frost-alert' } } : span,
    );
    const yaml = 'name: acme\nversion: 3\nextends: langfuse@1\nskills:\n  - { role: load, name: attr.playbook }\n';
    const profile = box.write('acme.yaml', `\ufeff${yaml.replaceAll('\n', '\r\n')}`);
    const report = await take(asLines(recordsAs('langfuse', spans)), { profile });
    expect(report.skills.map(({ skill }) => skill)).toEqual(['frost-alert', 'watering-plan']);
    expect((await ask('imports', {}))[0].files).toMatchObject([{ profile: 'acme', profile_version: 3 }]);
    expect(await ask('profile', { name: profile })).toMatchObject({ extends: ['langfuse@1', 'conventions@1'] });
  }));

test("the manual's profile reads the manual's record", () =>
  importing(async ({ box, take, runs }) => {
    const page = fs.readFileSync(path.join(ROOT, 'docs/reference/import.md'), 'utf8');
    const [record, yaml] = ['json', 'yaml'].map((language) => page.split(`\`\`\`${language}\n`)[1].split('```')[0]);
    await take(record, { profile: box.write('steps.yaml', yaml) });
    expect(await runs()).toMatchObject([{ skill: 'pdf', loaded: true, started_at: '2026-03-01T09:00:00.000Z' }]);
  }));

test('a fault in a profile is named with its line', () =>
  importing(async ({ box, ask }) => {
    const faults = {
      'name: a\nfeilds: {}\n': /a\.yaml:2: .*feilds/,
      'name: a\nfields:\n  tool: { from: name, match: "(" }\n': /a\.yaml:3: .*not a regular expression/,
      'name: a\nfields: [\n': /a\.yaml:\d: /,
      'name: a\nfields: *nowhere\n': /a\.yaml:\d: .*nowhere/,
      'name: a\nextends: ./a.yaml\n': /extends itself/,
      '': /a\.yaml:1: /,
    };
    for (const [yaml, message] of Object.entries(faults))
      await expect(ask('profile', { name: box.write('a.yaml', yaml) }), yaml).rejects.toThrow(message);
  }));
