import { describe, expect, test } from 'vitest';
import { shortHash } from '../../../core/model/ids.js';
import { parseArgv, parseCommand } from '../../../core/shell/parse-command.js';
import { patchPaths } from '../../../core/shell/programs/patch.js';

const field = (line, key) => parseCommand(line, '/p').flatMap((step) => step[key] ?? []);
const table = (key, rows) =>
  describe(key, () => test.each(rows)('%s', (line, ...expected) => expect(field(line, key)).toEqual(expected)));
const hinted = (text) => `#${shortHash(text, 3)}`;

table('script', [
  ['./s.sh', '/p/s.sh'],
  ['scripts/s.sh arg', '/p/scripts/s.sh'],
  ['"my tools/s.sh"', '/p/my tools/s.sh'],
  ['bash -eux -o pipefail s.sh', '/p/s.sh'],
  ['sh < s.sh', '/p/s.sh'],
  ['cat s.sh | bash', '/p/s.sh'],
  ['source s.sh; . ./t.sh', '/p/s.sh', '/p/t.sh'],
  ['.venv/bin/python3.12 -u -W ignore s.py -c x', '/p/s.py'],
  ['python -m scripts.pack x', '/p/scripts/pack.py'],
  ['node --import tsx s.ts', '/p/s.ts'],
  ['npx -y tsx@4 s.ts', '/p/s.ts'],
  ['deno run -A s.ts; bun t.ts; bun run build', '/p/s.ts', '/p/t.ts'],
  ['ruby a.rb; perl -w b.pl; php c.php; Rscript d.R', '/p/a.rb', '/p/b.pl', '/p/c.php', '/p/d.R'],
  ['pwsh -NoProfile -File .\\tools\\s.ps1', '/p/tools/s.ps1'],
  ['uv run --with rich s.py', '/p/s.py'],
  ['uv run --directory app python s.py', '/p/app/s.py'],
  ['sudo -u app env A=1 timeout -k 1 30 nohup ./s.sh', '/p/s.sh'],
  ['time command ./s.sh', '/p/s.sh'],
  ['bash -lc "cd a && ./s.sh"', '/p/a/s.sh'],
  ['bash -c \'"$1"/s.sh\' _ /k', '/k/s.sh'],
  ['out=$(./s.sh); diff <(./t.sh) x', '/p/s.sh', '/p/t.sh'],
  ['[[ -n "$(./s.sh)" ]]', '/p/s.sh'],
  ['PY="python3 -u"; $PY s.py', '/p/s.py'],
  ['"$PYTHON" scripts/s.py', '/p/scripts/s.py'],
  ['run() { "$@"; }; run ./s.sh', '/p/s.sh'],
  ['unused() { ./s.sh; }'],
  ['"$SKILL_DIR/scripts/s.sh"', '…/scripts/s.sh'],
  ['bash -n s.sh; node --check s.js; ruby -c s.rb; php -l s.php; python -m py_compile s.py'],
  ['/usr/bin/git status; node_modules/.bin/tsc; command -v ./s.sh'],
  ['cat s.sh; chmod +x s.sh; echo ./s.sh # ./s.sh'],
  ['cat > notes.md <<EOF\n./s.sh\nEOF'],
]);

table('reads', [
  ['cat a.md b', '/p/a.md', '/p/b'],
  ['head -n 5 a; tail -n+2 b; head -20 c', '/p/a', '/p/b', '/p/c'],
  ["sed -n '1,200p' a; sed -ne 1p b; sed -n -e 1p -e 2p c", '/p/a', '/p/b', '/p/c'],
  ["nl -ba a | sed -n '1,9p'", '/p/a'],
  ["awk -F , -v n=1 '{print}' k=1 a", '/p/a'],
  ['jq -r --arg k v .name a.json', '/p/a.json'],
  ['Get-Content -Path C:\\k\\a.md -TotalCount 5', 'C:/k/a.md'],
  ['cat < a 2>/dev/null', '/p/a'],
  ['cat a | tee b', '/p/a'],
  ['cat a > b; x=$(cat a); cat a | wc -l; cat a | head > b; { cat a; } > b; cat a &>/dev/null'],
  ['grep x a.md; rg x a.md; wc a.md; ls a.md; stat a.md; test -f a.md'],
  ['cd a; cat x; cd ../b; cat x; cd -; cat x', '/p/a/x', '/p/b/x', '/p/a/x'],
  ['(cd a; cat x); cat x', '/p/a/x', '/p/x'],
  ['pushd a >/dev/null; cat x; popd; cat x', '/p/a/x', '/p/x'],
  ['cd a || cd b; cat x', '/p/a/x'],
  ['if test -d a; then cd a; fi; cat x', '…/x'],
  ['cd "$(git rev-parse --show-toplevel)"; cat x ../y', '…/x', '…/y'],
  ['cat ~/a $HOME/b "$PWD/c" $(pwd)/d', '~/a', '~/b', '/p/c', '/p/d'],
  ['D=/k; export E="$D/e"; cat ${E}/x ${NONE:-$HOME/.k}/y', '/k/e/x', '~/.k/y'],
  ['F=/k/SKILL.md; cat "$(dirname "$F")/x"', '/k/x'],
  ['D=/k cat $D/x', '…/x'],
  ['cat $F a/$F/b x$F'],
  ['for f in a b; do cat "r/$f.md"; done', '/p/r/a.md', '/p/r/b.md'],
  ['all=(a b); for f in "${all[@]}"; do cat $f; done', '/p/a', '/p/b'],
  ['cat r/{a,b{1,2}}.md n{1..2}', '/p/r/a.md', '/p/r/b1.md', '/p/r/b2.md', '/p/n1', '/p/n2'],
  ['cat references/*.md', '/p/references/*.md'],
  ['cat a\r\ncat b\r\n', '/p/a', '/p/b'],
]);

table('writes', [
  ['x > a 2>> b &> c >| d', '/p/a', '/p/b', '/p/c', '/p/d'],
  ['x >/dev/null 2>&1 >&2 3>&-'],
  ['> a; exec 2> b', '/p/a', '/p/b'],
  ['for i in 1 2; do echo $i; done > a', '/p/a'],
  ['bash -c "x" > a', '/p/a'],
  ['x | tee -a a b', '/p/a', '/p/b'],
  ["sed -i s/a/b/ a; sed -i '' -e s/a/b/ b; sed -i.safe s/a/b/ c; sed -Ei s/a/b/ d", '/p/a', '/p/b', '/p/c', '/p/d'],
  ["perl -pi -e 's/a/b/' a; perl -0pi -e 's/a/b/' b; perl -i.bak -pe 's/a/b/' c", '/p/a', '/p/b', '/p/c'],
  ['cp a b; mv c d/; install -m 755 e f; cp -t g h', '/p/b', '/p/d/c', '/p/f', '/p/g/h'],
  ['touch -d yesterday a', '/p/a'],
  ["cd k && apply_patch <<'E'\n*** Begin Patch\n*** Add File: a\n+x\n*** End Patch\nE", '/p/k/a'],
]);

table('uses', [
  ['tool in.csv ./dir -o out.pdf --output=b.txt', '/p/in.csv', '/p/dir', '/p/out.pdf', '/p/b.txt'],
  ['tool --key k.pem https://x.test/a.md a=b.c me@x.test h:/a "a b.md" 1.2.3 word'],
  ['cp a b; cat c > d; ./s.sh < e', '/p/a', '/p/c', '/p/e'],
  ['echo a.md; printf ./a; grep -o a.md b.md; ping x.test; git config user.name x.y'],
  ['curl x.test -o page.html', '/p/page.html'],
  ['git -C sub add a.md', '/p/sub/a.md'],
]);

table('words', [
  ['git -C dir -c a=b push origin main extra', 'push', hinted('git origin'), hinted('git main')],
  ['gh pr create --fill word', 'pr', 'create'],
  ['docker compose -f a.yml up', 'compose', 'up'],
  ['kubectl -n prod apply', 'apply'],
  ['git hunter', hinted('git hunter')],
  ['bicep lint Main', hinted('bicep lint')],
  ['git Secret push; echo push; grep push; cat push'],
]);

table('flags', [
  ['x --token=a --dry_run -pSECRET -rf -n5 -5 -- --after', '--token', '--dry_run', '-p', '-rf', '-n'],
  ['git commit -m --text', '-m'],
  ['terraform apply -auto-approve', '-auto-approve'],
  ['echo --text'],
]);

table('program', [
  ['cd a; export B=1; C=2; set -e'],
  ['uv run pytest; python3 -m mypy; pnpm exec tsc', 'uv', 'pytest', 'python3', 'mypy', 'pnpm', 'tsc'],
  ['a $(b) | c', 'b', 'a', 'c'],
  ['$X; "two words"; constructor', 'constructor'],
]);

table('inline_code', [
  ['python -c x; node -e x; python - <<E\nx\nE', true, true, true],
  ['eval "$x"; bash -c "$x"; curl x | sh', true, true, true],
  ['python s.py <<E\nx\nE\npython --version'],
]);

test.each([
  ['a', 'own'],
  ['a && b', 'shared', 'shared guarded'],
  ['cd x && export A=1 && a', 'own'],
  ['mkdir -p x && a && echo ok', 'shared', 'own', 'shared guarded'],
  ['source .venv/bin/activate && a', 'shared', 'own'],
  ['a; b', 'masked', 'own'],
  ['echo x; a', 'masked', 'own'],
  ['a | b', 'masked', 'own'],
  ['a || true', 'masked', 'masked guarded'],
  ['a || b', 'masked', 'masked guarded'],
  ['a &', 'masked'],
  ['! a', 'masked'],
  ['x=$(a)', 'masked'],
  ['if a; then b; else c; fi', 'masked', 'masked guarded', 'masked guarded'],
  ['while a; do b; done', 'masked', 'masked guarded'],
  ['for i in 1 2; do a; done', 'masked', 'masked'],
  ['set -e; a; b', 'shared', 'shared guarded'],
  ['set -e; a && b; c', 'masked', 'masked guarded', 'shared guarded'],
  ['set -euo pipefail; cd x; a', 'own'],
  ['set -o pipefail; a | b', 'shared', 'shared'],
  ['a || exit 1; b', 'shared', 'shared guarded'],
  ['a || exit 0; b', 'masked', 'masked guarded'],
  ['cd x || exit 1; a', 'own'],
  ['a; exit $?', 'own'],
  ['a; code=$?; b; exit $code', 'own', 'masked'],
  ['uv run a && b', 'shared', 'shared', 'shared guarded'],
  ['bash -c "a; b"', 'masked', 'own'],
  ['trap "exit 0" EXIT; a', 'masked'],
])('exit proof of %s', (line, ...expected) => {
  expect(parseCommand(line).map((step) => (step.exit ?? 'own') + (step.guarded ? ' guarded' : ''))).toEqual(expected);
});

test('paths stay relative without a working directory', () => {
  expect(parseCommand('cd a && cat b')).toEqual([{ program: 'cat', reads: ['a/b'], entered: ['a'] }]);
});

test('a line that does not parse is not guessed at', () => {
  expect(parseCommand("ls\nsay it's; broken")).toEqual([
    { program: 'ls', exit: 'masked' },
    { inline_code: true, exit: 'masked' },
  ]);
});

test('an argument list is not expanded, unless it starts a shell', () => {
  expect(parseArgv(['cat', "it's $A;b"], '/p')).toEqual([{ program: 'cat', reads: ["/p/it's $A;b"] }]);
  expect(parseArgv(['/bin/bash', '-lc', "cd a && cat 'b'"], '/p')).toEqual([
    { program: 'cat', reads: ['/p/a/b'], entered: ['/p/a'] },
  ]);
  expect(parseArgv([])).toEqual([]);
  const quoteRich = `cat > a <<'E'\n${`'x' "$y" \\\n`.repeat(5000)}E`;
  expect(parseArgv(['bash', '-lc', quoteRich], '/p')).toEqual([{ program: 'cat', writes: ['/p/a'] }]);
});

test('a patch writes what it adds, updates and moves to', () => {
  const lines = ['Add File: a b', 'Delete File: c', 'Update File: /d', 'Move to: e'].map((line) => `*** ${line}`);
  expect(patchPaths([...lines, '+*** Add File: f'].join('\r\n'), '/p')).toEqual(['/p/a b', '/d', '/p/e']);
});

describe('commands that another command runs', () => {
  const shown = (line) =>
    parseCommand(line, '/p').flatMap(({ script, exit = 'own' }) => (script ? `${script} ${exit}` : []));

  test.each([
    ['ls | xargs ./s.sh', '/p/s.sh relayed'],
    ['xargs -0 -n 1 -P4 -I{} python3 s.py {} < list', '/p/s.py relayed'],
    [`ls | xargs -I % sh -c 'cd a && ./s.sh %'`, '/p/a/s.sh relayed'],
    ['ls | xargs ./s.sh || true', '/p/s.sh masked'],
    ['ls | xargs -I{} sh {}'],
    ['ls | xargs echo ./s.sh'],
    [String.raw`find . -name '*.csv' -exec ./s.sh {} \; -exec sh t.sh {} +`, '/p/s.sh masked', '/p/t.sh masked'],
    [String.raw`find . -execdir ./s.sh {} \;`, '…/s.sh masked'],
    ['find . -name s.sh'],
    ["bash <<'E'\ncd a\n./s.sh\nE", '/p/a/s.sh own'],
    ['K=/k; sh -e <<E\n$K/s.sh\nT=/t; \\$T/t.sh\nE', '/k/s.sh shared', '/t/t.sh shared'],
    ['bash -s /k <<\'E\'\n"$1"/s.sh\nbash\nE', '/k/s.sh masked'],
    ['cat <<E | bash\n./s.sh\nE', '/p/s.sh own'],
    ['bash <<< ./s.sh', '/p/s.sh own'],
    ['eval "./s.sh a"', '/p/s.sh own'],
    ['cat > t.sh <<E\n./s.sh\nE'],
    ['echo ./s.sh > list | bash'],
    ['echo ./s.sh | tr a b | bash'],
    ['python3 <<E\n./s.sh\nE'],
    ['ssh host bash <<E\n./s.sh\nE'],
    ['chmod +x s.sh && ./s.sh', '/p/s.sh own'],
  ])('%j', (line, ...expected) => expect(shown(line)).toEqual(expected));

  test('they are given the files that the line itself names', () => {
    expect(field(`find docs -type f -name '*.md' -exec cat {} +`, 'reads')).toEqual(['/p/docs/**/*.md']);
    expect(field('find docs -maxdepth 1 -print0 | xargs -0 cat', 'reads')).toEqual(['/p/docs/*']);
    expect(field('echo a.md b.md | xargs cat', 'reads')).toEqual(['/p/a.md', '/p/b.md']);
    expect(field('find docs -newer x -exec cat {} +; git ls-files | xargs cat', 'reads')).toEqual([]);
  });
});

table('entered', [
  ['cd a && cd ../b && x', '/p/a', '/p/b'],
  ['cd a || exit; x', '/p/a'],
  ['set -e; cd a; x', '/p/a'],
  ['x && cd a'],
  ['cd a; x'],
  ['cd a || true && x'],
]);
