import { expect, test } from 'vitest';
import { parseCommand } from '../../../../core/shell/parse-command.js';

const importsIn = (command) => parseCommand(command, '/p').flatMap((step) => step.imports ?? []);
const heredoc = (program, code) => `${program} <<'EOF'\n${code}\nEOF`;

test.each([
  [`python3 -c "import sys; sys.path.insert(0, '/s/scripts'); from fill import run"`, '/s/scripts/fill.py'],
  [`PYTHONPATH=/s python -c 'from scripts.fill import run'`, '/s/scripts/fill.py'],
  [`cd /s && python -c 'from scripts import fill'`, '/s/scripts/fill.py'],
  [`cd /s/scripts && uv run python -c 'import json, fill as f'`, '/s/scripts/fill.py'],
  [
    heredoc('python3 -', `base = Path("/s")\nsubprocess.run([sys.executable, str(base / "fill.py"), "a.py"])`),
    '/s/fill.py',
  ],
  [heredoc('python3', `D = '/s'\nos.system(f"bash {D}/fill.sh now")`), '/s/fill.sh'],
  [`python -c "exec(open('/s/fill.py').read())"`, '/s/fill.py'],
  [`${heredoc('cat > /tmp/a.py', `sys.path.append('/s')\nimport fill`)}\npython /tmp/a.py`, '/s/fill.py'],
  [`node -e "require('/s/fill'); require('fs')"`, '/s/fill.js'],
  [heredoc('node --input-type=module', `import { a } from './fill.mjs';`), '/p/fill.mjs'],
  [`node -e "execFileSync('node', [path.join('/s', 'fill.js')])"`, '/s/fill.js'],
])('%s uses %s', (command, file) => {
  expect(importsIn(command)).toEqual([file]);
});

test.each([
  `python -c 'import fill'`,
  `PYTHONPATH=/s python -c 'import json, numpy'`,
  `python -c "print(open('/s/fill.py').read())"`,
  `python -c "subprocess.run(['cat', '/s/fill.py'])"`,
  heredoc('PYTHONPATH=/s python', `# import fill\ntext = """\nimport fill\n"""`),
  `node -e "console.log('require(\\"/s/fill.js\\")') // require('/s/fill.js')"`,
  `echo "require('/s/fill.js')"`,
  heredoc('cat > a.js', `require('/s/fill.js')`),
])('%s uses none', (command) => {
  expect(importsIn(command)).toEqual([]);
});

test('no other text of the code is kept', () => {
  const code = `key = "zqprose"\nsubprocess.run(["python", "/s/fill.py", "zqprose.py", key])\nos.system("zqprose is in a.py")`;
  expect(JSON.stringify(parseCommand(heredoc('python', code), '/p'))).not.toContain('zqprose');
});

test.each(['"', "'''", '(', 'a = a + a\n', 'import ', 'subprocess.run(', '/*', '`${'])(
  'code that repeats %j is read quickly',
  (piece) => {
    const start = performance.now();
    for (const program of ['python', 'node']) importsIn(heredoc(program, piece.repeat(50_000 / piece.length)));
    expect(performance.now() - start).toBeLessThan(2000);
  },
);
