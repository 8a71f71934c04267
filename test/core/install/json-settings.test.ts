import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hookCommand, isManagedCommand } from '../../../core/install/hook-command.js';
import { addHooks, managedHooks, removeHooks } from '../../../core/install/hook-entries.js';
import { JsonSettings } from '../../../core/install/json-settings.js';
import { applyChange } from '../../../core/install/write.js';
import { Sandbox } from '../../support/sandbox.js';

const COMMAND = hookCommand(['/home/dev/.skill-runtime/bin/sri-hook'], 'claude-code-hooks', 'linux');
const EVENTS = ['Stop', 'PreToolUse'];
const OWN = { matcher: 'Bash', hooks: [{ type: 'command', command: './my-sri-hook.sh' }] };

function edited(box, text, edit) {
  const settings = new JsonSettings(box.write('settings.json', text));
  edit(settings);
  return settings.change('').after;
}
const add = (settings) => addHooks(settings, EVENTS, COMMAND);

test('the command never changes, since Codex trusts it by its hash', () => {
  expect(COMMAND).toBe(`'/home/dev/.skill-runtime/bin/sri-hook' claude-code-hooks >/dev/null 2>&1 || cat >/dev/null`);
  expect(isManagedCommand(hookCommand(['node', 'C:\\Users\\a b\\bin\\sri-hook.mjs'], 'codex-hooks', 'win32'))).toBe(
    true,
  );
});

test('adding keeps what is there, twice is once, and removing gives back the same bytes', () => {
  const box = new Sandbox();
  const settings = fc.record(
    {
      model: fc.jsonValue({ maxDepth: 2 }),
      hooks: fc.dictionary(fc.constantFrom('Stop', 'Other'), fc.constantFrom([OWN], [OWN, OWN]), { minKeys: 1 }),
      url: fc.constant('https://example.com/* , */'),
    },
    { requiredKeys: [] },
  );
  const layout = [
    fc.constantFrom(0, 2, 4, '\t'),
    fc.constantFrom('\n', '\r\n'),
    fc.constantFrom('', '\ufeff'),
  ] as const;
  fc.assert(
    fc.property(settings, ...layout, (value, indent, newline, mark) => {
      const text = mark + `${JSON.stringify(value, null, indent)}\n`.replaceAll('\n', newline);
      const added = edited(box, text, add);
      expect(JSON.parse(added.slice(mark.length)).hooks.Stop).toEqual([
        ...(value.hooks?.Stop ?? []),
        { hooks: [{ type: 'command', command: COMMAND }] },
      ]);
      expect(added.replaceAll(newline, '')).not.toMatch(/[\r\n]/);
      expect(edited(box, added, add)).toBe(added);
      expect(edited(box, added, removeHooks)).toBe(text);
    }),
    { seed: 4, numRuns: 80 },
  );
});

test("removing spares the user's comments, and their hooks before, beside and after ours", () => {
  const ours = JSON.stringify({ type: 'command', command: COMMAND });
  const own = JSON.stringify(OWN);
  const text = `{"hooks": { // first, of all
    "A": [{"hooks": [${ours}]}, /* second */ ${own}],
    "B": [${own}, // third
      {"hooks": [${ours}]}, {"hooks": [${ours}, {"command": "mine"}]}]}}`;
  const box = new Sandbox();
  const after = edited(box, text, removeHooks);
  expect(after).toMatch(/first, of all[^]*second[^]*third/);
  expect(new JsonSettings(box.write('settings.json', after)).get(['hooks'])).toEqual({
    A: [OWN],
    B: [OWN, { hooks: [{ command: 'mine' }] }],
  });
});

test('an entry of another installation is updated in its place, and a retired event loses its entry', () => {
  const old = { hooks: [{ type: 'command', command: hookCommand(['/old/bin/sri-hook'], 'x-hooks', 'linux') }] };
  const settings = new JsonSettings(
    new Sandbox().write('s.json', JSON.stringify({ hooks: { Stop: [old, OWN], Gone: [old] } })),
  );
  add(settings);
  expect(managedHooks(settings)).toEqual(EVENTS.map((event) => ({ event, group: 0, index: 0, command: COMMAND })));
});

test.each([
  ['{\n"a": 1,\n}', /settings\.json:3: it is not valid JSON/],
  ['[]', /does not hold a JSON object/],
  ['{"hooks": []}', /"hooks" is not a JSON object/],
  ['{"hooks": {\n"Stop": {}}}', /:2: "hooks.Stop" is not a JSON array/],
  [Buffer.from('\ufeff{}', 'utf16le'), /not UTF-8/],
])('refuses %s', (text, message) => {
  expect(() => edited(new Sandbox(), text, add)).toThrow(message);
});

test('a write goes through a link, keeps the mode, leaves a backup, and yields to a newer edit', () => {
  const box = new Sandbox();
  const target = box.write('dotfiles/settings.json', 'old');
  const link = `${box.home}/settings.json`;
  fs.chmodSync(target, 0o664);
  fs.symlinkSync('dotfiles/settings.json', link);
  const change = { path: link, before: 'old', after: 'new', summary: '' };
  expect(fs.readFileSync(applyChange(change), 'utf8')).toBe('old');
  expect(fs.lstatSync(link).isSymbolicLink()).toBe(true);
  expect([fs.readFileSync(target, 'utf8'), fs.statSync(target).mode & 0o777]).toEqual(['new', 0o664]);
  expect(() => applyChange(change)).toThrow(/has changed since/);
});

test.each([
  '{"hooks": {}}',
  '{"hooks": {"Stop": [ ], "PreToolUse": []}}',
  '{\n  "hooks": {\n    "Stop": [\n    ]\n  }\n}\n',
  '{\n  "hooks": {\n    // none, yet\n  }\n}\n',
  '{\n  "hooks": {\n    "Stop": [ /* off, for now */ ]\n  } // end\n}\n',
  `{\r\n "hooks": {\r\n  "Stop": [\r\n   ${JSON.stringify(OWN)} // mine\r\n  ],\r\n  "PreToolUse": [\r\n   // "x",\r\n  ]\r\n }\r\n}`,
])("the user's empty lists and comments come back as they were: %j", (text) => {
  const file = new Sandbox().write('settings.json', text);
  for (const edit of [add, removeHooks]) {
    const settings = new JsonSettings(file);
    edit(settings);
    applyChange(settings.change(''));
  }
  expect(fs.readFileSync(file, 'utf8')).toBe(text);
});

test('a comment stays without a backup, also one written inside an entry of ours', () => {
  const box = new Sandbox();
  const added = edited(box, '{"hooks": {"Stop": [\n// first\n]}}', add).replace('"type"', '// second\n"type"');
  expect(edited(box, added, removeHooks)).toMatch(/first[^]*second/);
});
