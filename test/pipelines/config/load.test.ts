import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { unusedComponents } from '../../../pipelines/config/config.js';
import { effectiveConfig } from '../../../pipelines/config/effective.js';
import { loadConfig } from '../../../pipelines/config/load.js';
import { locateConfig } from '../../../pipelines/config/locate.js';
import { ConfigError } from '../../../pipelines/config/problems.js';
import { packageFile } from '../../../core/util/package-files.js';
import { failure, folderWith, load, PIPELINE, withWebhook } from './support.js';

const CLEAN = `version: 1
receivers:
  files:
adapters:
  notes: {}
redactors:
  secrets:
  patterns/tickets:
    match: ['ACME-\\d+']
exporters:
  jsonl:
pipelines:
  one:
    receivers: [files]
    adapters: [notes]
    redactors: [secrets, patterns/tickets]
  two:
    receivers: [files]
    adapters: [notes]
    engine: lifecycle
    exporters:
`;

describe('a valid config', () => {
  test('has defaults, and pipelines that share components and the undeclared engine', async () => {
    const config = await load(CLEAN);
    const [one, two] = config.pipelines;
    expect(one.redactors.map(({ options }) => options)).toEqual([
      {},
      { match: ['ACME-\\d+'], replace: '[redacted]', ignore_case: false },
    ]);
    expect(two.adapters[0]).toBe(one.adapters[0]);
    expect(two.engine).toBe(one.engine);
    expect(config.components.engine).toEqual([one.engine]);
    expect(unusedComponents(config).map(({ id }) => id)).toEqual(['jsonl']);
  });

  test.each([
    ['a byte order mark', `\ufeff${CLEAN}`],
    ['CR', CLEAN.replaceAll('\n', '\r')],
    ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
    ['blank lines and trailing spaces', CLEAN.replaceAll('\n', '  \n\n')],
    ['document markers', `---\n${CLEAN}...\n`],
    ['a quoted version', CLEAN.replace('1', '"1"')],
    ['anchors and merges', CLEAN.replace('one:', 'one: &one').replace('two:', 'two:\n    <<: *one\n    redactors:')],
  ])('reads the same with %s', async (_, yaml) => {
    expect(effectiveConfig(await load(yaml))).toEqual(effectiveConfig(await load(CLEAN)));
  });
});

describe('where the config comes from', () => {
  test('the flag, then SRI_CONFIG, then SRI_HOME, then the package', () => {
    const home = folderWith({ 'state/sri.config.yaml': '' });
    const env = { SRI_CONFIG: '~/named.yaml', SRI_HOME: '~/state' };
    expect(locateConfig({ file: '/flag.yaml', host: { home, env } })).toBe('/flag.yaml');
    expect(locateConfig({ host: { home, env } })).toBe(path.join(home, 'named.yaml'));
    expect(locateConfig({ host: { home, env: { ...env, SRI_CONFIG: '' } } })).toBe(`${home}/state/sri.config.yaml`);
    expect(locateConfig({ host: { home, env: {} } })).toBe(packageFile('sri.config.yaml'));
    expect(fs.existsSync(packageFile('package.json'))).toBe(true);
  });

  test('a broken link is an error, not a return to the defaults', async () => {
    const home = folderWith();
    fs.symlinkSync('gone.yaml', path.join(home, 'sri.config.yaml'));
    await expect(loadConfig({ host: { home, env: { SRI_HOME: home } } })).rejects.toThrow(/no such file/);
  });
});

describe('a faulty config', () => {
  test('gives every error at once, each with its place and the valid choices', async () => {
    const error = await failure(`version: 2
recievers: {}
adapters:
  ntoes: {}
  loose: { dept: 1 }
redactors:
  secrets: {}
  secrets: {}
  patterns: { match: [ok, '('] }
exporters:
  webhook: { format: xml }
pipelines:
  main:
    receivers: []
    adapters: [ntoes, other]
    engine: magic
    redactor: [secrets]
`);
    expect(error.problems.map(({ line, column, message, choices }) => [line, column, message, choices])).toEqual([
      [1, 10, expect.stringContaining('version'), ['1']],
      [2, 1, 'unknown section "recievers"', expect.arrayContaining(['receivers'])],
      [4, 3, 'unknown adapter type "ntoes"', ['notes', 'loose']],
      [5, 12, 'unknown option "dept" of the adapter loose', ['depth']],
      [8, 3, 'duplicate key "secrets", first given in line 7', undefined],
      [9, 27, expect.stringContaining('bad regular expression'), undefined],
      [11, 22, 'option "format" of the exporter webhook is not valid', ['json', 'text']],
      [15, 23, 'the adapter "other" is not declared under "adapters"', ['ntoes', 'loose', 'notes']],
      [16, 13, expect.stringContaining('"magic"'), ['lifecycle']],
      [17, 5, 'unknown pipeline key "redactor"', expect.arrayContaining(['redactors'])],
    ]);
    expect(error.message).toContain(
      `${error.problems[2].file}:4:3: unknown adapter type "ntoes". Valid choices: notes`,
    );
  });

  test.each([
    ['', 1, /no pipeline/],
    ['- a\n', 1, /must be a map/],
    [Buffer.from(`\ufeff${CLEAN}`, 'utf16le'), 1, /UTF-8/],
    [CLEAN.replace('version: ', 'version:\u00a0'), 1, /no-break space/],
    [CLEAN.replace('  files', '\u00a0 files'), 3, /no-break space/],
    ['adapters:\n\tnotes: {}\n', 2, /tabs/],
    [`${PIPELINE}---\nversion: 1\n`, 3, /second YAML document/],
    [`adapters: [notes]\n${PIPELINE}`, 1, /adapters must be a map/],
    [`adapters:\n  notes: false\n${PIPELINE}`, 2, /must be a map/],
    [`adapters:\n  notes/: {}\n${PIPELINE}`, 2, /type\/name/],
    [`redactors:\n  patterns:\n${PIPELINE}`, 2, /"match" .* is missing/],
    [`redactors:\n  patterns: { match: ["A\\d"] }\n${PIPELINE}`, 2, /single quotes/],
    [`redactors:\n  patterns: { match: ["\\bA"] }\n${PIPELINE}`, 2, /backspace/],
    [`redactors:\n  exclude: { projects: [**/x] }\n${PIPELINE}`, 2, /quote a value/],
    [`redactors:\n  exclude: { projects: [client] }\n${PIPELINE}`, 2, /start it with/],
    [withWebhook('{ url: ${env:A} }'), 2, /in quotes/],
    [withWebhook('{ url: !vault x }'), 2, /tag/],
    [withWebhook('&a { url: *a }'), 2, /contains itself/],
    [withWebhook('{ retry: { tims: 1 } }'), 2, /unknown option "tims".*choices: times/],
    ['pipelines:\n  main:\n    adapters: []\n', 2, /needs a list of "receivers"/],
    ['pipelines:\n  main:\n    receivers: []\n    adapters:\n', 4, /needs a list of "adapters"/],
    [CLEAN.replace('[files]', 'files'), 14, /must be a list/],
    [CLEAN.replace('[files]', '[files, files]'), 14, /listed twice/],
  ])('%j is refused in line %i', async (yaml, line, message) => {
    const error = await failure(yaml);
    expect(error.problems[0].line).toBe(line);
    expect(error.message).toMatch(message);
  });

  test('no slip of the hand gives anything but a config or a ConfigError', async () => {
    const slip = fc.tuple(
      fc.nat(CLEAN.length),
      fc.nat(12),
      fc.constantFrom(...'[]{}:-&*!|>?#"\' \n'.split(''), '', '<<: ', '${'),
    );
    const survives = async ([at, cut, typed]) => {
      const result = await load(CLEAN.slice(0, at) + typed + CLEAN.slice(at + cut)).catch((error) => error);
      expect(result instanceof ConfigError ? result.problems.length : result.pipelines.length).toBeGreaterThan(0);
    };
    await fc.assert(fc.asyncProperty(slip, survives), { seed: 7, numRuns: 400 });
  });
});

describe('environment variables', () => {
  const optionsOf = async (options, env) => (await load(withWebhook(options), env)).components.exporter[0].options;

  test.each([
    ['a${env:A}b${env:A}', 'axbx'],
    ['${env:UNSET:-some where}', 'some where'],
    ['${env:EMPTY:-fallback}', 'fallback'],
    ['${env:EMPTY}', ''],
    ['${env:UNSET:-}', ''],
    ['${env:constructor:-none}', 'none'],
    ['$${env:A} $$ $A ^a$', '${env:A} $ $A ^a$'],
  ])('%s gives %j', async (written, value) => {
    expect(await optionsOf(`{ url: '${written}' }`, { A: 'x', EMPTY: '' })).toMatchObject({ url: value });
  });

  test('a value arrives as it is, whatever it holds', async () => {
    const value = fc.string({ unit: fc.constantFrom('\n', ': ', '}', "'", '$$', '$&', '${env:A}', '1', 'true') });
    const arrives = async (A) => (await optionsOf("{ url: '${env:A}' }", { A })).url === A;
    await fc.assert(fc.asyncProperty(value, arrives), { seed: 7, numRuns: 50 });
  });

  test('a whole reference fills a number or a boolean, and text stays text', async () => {
    const written = "{ port: '${env:N}', token: '${env:N}', retry: { times: '${env:UNSET:-5}' } }";
    expect(await optionsOf(written, { N: '080' })).toMatchObject({ port: 80, token: '080', retry: { times: 5 } });
    const config = await load(`exporters:\n  jsonl:\n    timeline: \${env:B}\n${PIPELINE}`, { B: 'True' });
    expect(config.components.exporter[0].options).toEqual({ timeline: true });
  });

  test.each([
    ['${env:UNSET}', /UNSET is not set/],
    ['${A}', /write \$\{env:NAME\}/],
    ['${env:A', /write \$\{env:NAME\}/],
    ['1${env:A}', /must be a/],
  ])('%s is one error', async (written, message) => {
    const { problems } = await failure(withWebhook(`{ port: '${written}' }`), { A: '1' });
    expect(problems).toMatchObject([{ line: 2, message: expect.stringMatching(message) }]);
  });

  test.each([
    ...['port', 'format', 'region', 'proxy', 'retry', 'logins'].map((name) => withWebhook(`{ ${name}: '\${env:A}' }`)),
    `redactors:\n  patterns: { match: ['(\${env:A}'] }\n${PIPELINE}`,
    `plugins: ['./\${env:A}.js', '\${env:A}']\n${PIPELINE}`,
    "pipelines:\n  main: { receivers: ['${env:A}'], adapters: [], engine: '${env:A}' }",
  ])('no error shows a value: %j', async (yaml) => {
    const error = await failure(yaml, { A: 'hush-hush' });
    expect(error.message + JSON.stringify(error.problems)).not.toMatch(/hush/i);
  });
});

describe('third-party plugins', () => {
  const module = (exported) => `import { z } from '${packageFile('node_modules/zod/index.js')}';
const make = (type) => ({ kind: 'redactor', type, description: '', config: z.object({ n: z.number().default(1) }), create() {} });
export default ${exported};`;

  test('come from a path or from a package beside the config, singly or in a list', async () => {
    const config = await load(
      `plugins: [./one.mjs, pair]\nredactors: { a: {}, c/x: { n: 2 } }\n${PIPELINE}`,
      {},
      {
        'one.mjs': module("make('a')"),
        'node_modules/pair/package.json': JSON.stringify({ name: 'pair', exports: { import: './main.mjs' } }),
        'node_modules/pair/main.mjs': module("[make('b'), make('c')]"),
      },
    );
    expect(config.components.redactor.map(({ options }) => options)).toEqual([{ n: 1 }, { n: 2 }]);
  });

  test('each that fails is named with its line', async () => {
    const files = {
      'throws.mjs': "throw new Error('no licence');",
      'none.mjs': 'export const other = 1;',
      'partial.mjs': module("{ ...make('a'), config: {} }"),
      'taken.mjs': module("make('secrets')"),
    };
    const names = [...Object.keys(files).map((name) => `./${name}`), './gone.mjs', 'not-installed'];
    const { problems } = await failure(
      `plugins:\n${names.map((name) => `  - ${name}\n`).join('')}${PIPELINE}`,
      {},
      files,
    );
    const causes = ['no licence', 'default export', '"config"', 'is taken', 'no such file', 'no such package'];
    expect(problems).toMatchObject(
      causes.map((cause, at) => ({ line: at + 2, message: expect.stringMatching(`"${names[at]}": .*${cause}`) })),
    );
  });
});

describe('omitted adapters', () => {
  const idsOf = ({ pipelines }) => pipelines.map(({ adapters }) => adapters.map(({ id }) => id));

  test('are all the built-in ones, which a pipeline may also name without declaring them', async () => {
    const config = await load('pipelines: { one: { receivers: [], adapters: [loose] }, all: { receivers: [] } }');
    expect(idsOf(config)).toEqual([['loose'], ['notes', 'loose']]);
    expect(config.pipelines[1].adapters[1]).toBe(config.pipelines[0].adapters[0]);
  });

  test('include the declared ones, in place of the default of their type', async () => {
    const config = await load('adapters: { loose/deep: { depth: 2 } }\npipelines: { all: { receivers: [] } }');
    expect(idsOf(config)).toEqual([['notes', 'loose/deep']]);
  });

  test('add nothing to a config whose pipelines list their own', async () => {
    expect((await load(PIPELINE)).components.adapter).toEqual([]);
  });
});
