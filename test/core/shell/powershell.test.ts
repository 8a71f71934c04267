// PowerShell lines and Windows paths give the same steps as bash lines do.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { isReportedUnreadable, missingFileHashes } from '../../../core/shell/missing-files.js';
import { parseArgv, parseCommand } from '../../../core/shell/parse-command.js';
import { below, isWithin, resolvePath, samePath } from '../../../core/util/paths.js';

const CWD = 'C:\\shop';
const steps = (line, shell = 'powershell') => parseCommand(line, CWD, shell);
const all = (line, field, shell) => steps(line, shell).flatMap((step) => step[field] ?? []);
const rows = (table) =>
  table
    .trim()
    .split('\n')
    .map((row) =>
      row
        .trim()
        .replaceAll('⏎', '\n')
        .replaceAll('´', '`')
        .replaceAll('§', '$')
        .split(/\s+=>\s*/),
    );

describe('files', () => {
  test.each(
    rows(String.raw`
    Get-Content -Raw -Encoding UTF8 'C:\my kit\a.md' => C:/my kit/a.md
    GC docs\a.md -TotalCount 5 => C:/shop/docs/a.md
    type .\a.md, b.md => C:/shop/a.md,C:/shop/b.md
    cat -Path:a.md => C:/shop/a.md
    gc .kit\a.md => C:/shop/.kit/a.md
    $P = 'c:\kit\a.md'; gc -LiteralPath $p => C:/kit/a.md
    gc $env:USERPROFILE\.kit\a.md => ~/.kit/a.md
    gc "§{env:USERPROFILE}\a.md" => ~/a.md
    gc "$($HOME)\a.md" => ~/a.md
    gc "$env:KIT_HOME\a.md" => …/a.md
    $d = Join-Path $HOME '.kit'; gc (Join-Path -Path $d -ChildPath a.md) => ~/.kit/a.md
    $d = 'C:\kit'; gc ($d + '\a.md') => C:/kit/a.md
    Set-Location C:\kit; Push-Location docs; Pop-Location; gc a.md => C:/kit/a.md
    [Console]::OutputEncoding=[Text.Encoding]::UTF8; gc a.md | Select-Object -First 9 => C:/shop/a.md
    (gc a.md)[0..9] -join "´n" => C:/shop/a.md
    $lines = gc a.md; $lines[0..9] => C:/shop/a.md
    $i = 0; gc a.md | foreach-object { $i++; "$i $_" } => C:/shop/a.md
    [System.IO.File]::ReadAllText('C:\kit\a.md') => C:/kit/a.md
    foreach ($f in @('a.md', 'b.md')) { gc $f } => C:/shop/a.md,C:/shop/b.md
    'a.md','b.md' | % { gc $_ } => C:/shop/a.md,C:/shop/b.md
    'a.md' |%{ gc $_ } => C:/shop/a.md
    gc a.md | ForEach-Object{ $_ } => C:/shop/a.md
    gc a.md | ? { $_ -match 'x' } =>
    ls | ? Name -like '*.md' | % FullName; gc a.md => C:/shop/a.md
    ls | where Length -gt 0 | foreach Name; gc a.md => C:/shop/a.md
    if (Test-Path a.md) { gc a.md } else { 'none' } => C:/shop/a.md
    function Show($f) { gc $f }; Show a.md => C:/shop/a.md
    # it's a note⏎gc ´⏎  a.md => C:/shop/a.md
    cmd /c type docs\a.md => C:/shop/docs/a.md
    $lines = gc a.md; $lines.Count =>
    (gc a.md).Length =>
    gc a.md | Select-String x =>
    gc a.md > $null =>
    gc Env:PATH =>
    Write-Output 'gc a.md' =>
    Write-Output 'open; gc a.md =>
  `),
  )('%s reads %s', (line, files) => expect(all(line, 'reads').join()).toBe(files));

  test.each(
    rows(String.raw`
    'text' > out\a.md => C:/shop/out/a.md
    python x.py 2>&1 >> .\a.log => C:/shop/a.log
    Set-Content -Value 'b.md' -Path a.md => C:/shop/a.md
    @'⏎gc b.md⏎'@ | Out-File -Encoding utf8 a.md => C:/shop/a.md
    Copy-Item -Force a.md out\ => C:/shop/out/a.md
    [IO.File]::WriteAllText("$PWD\a.md", 'b.md') => C:/shop/a.md
    cmd /c 'python x.py >out\a.log 2>nul' => C:/shop/out/a.log
    Start-Process python x.py -RedirectStandardOutput a.log => C:/shop/a.log
    New-Item -ItemType Directory -Force out | Out-Null =>
  `),
  )('%s writes %s', (line, files) => expect(all(line, 'writes').join()).toBe(files));

  test.each(
    rows(String.raw`
    & 'C:\kit\a.ps1' -Fast => C:/kit/a.ps1
    . .\a.ps1 => C:/shop/a.ps1
    ./tools/a.ps1 x,y => C:/shop/tools/a.ps1
    tools\a.cmd => C:/shop/tools/a.cmd
    $d = 'C:\kit'; & $d\a.ps1 => C:/kit/a.ps1
    $d = 'C:\kit'; py -3 $d\a.py --out=x.md --name="a b" -- - => C:/kit/a.py
    & 'C:\Program Files\Python\python.exe' tools\a.py => C:/shop/tools/a.py
    .venv\Scripts\python.exe a.py => C:/shop/a.py
    powershell -ExecutionPolicy Bypass -File tools\a.ps1 => C:/shop/tools/a.ps1
    bash -c 'cd tools && ./a.sh' => C:/shop/tools/a.sh
    & 'C:\Program Files\Git\bin\git.exe' status =>
    cmd /c tools\a.bat /q => C:/shop/tools/a.bat
    cmd.exe /d /s /C "a.cmd x" => C:/shop/a.cmd
    cmd /c "cd /d C:\kit && call tools\a.bat > nul 2>&1" => C:/kit/tools/a.bat
    cmd /c 'C:\my kit\a.bat' => C:/my kit/a.bat
    cmd /c python 'C:\my kit\a.py' => C:/my kit/a.py
    cmd /c '""C:\my kit\a.bat" "x y""' => C:/my kit/a.bat
    cmd /c 'chcp 65001 >nul & set X=1& python "%USERPROFILE%\.kit\a.py"' => ~/.kit/a.py
    cmd /c 'python %KIT%\a.py' => …/a.py
    $d = 'C:\kit'; cmd /c "python $d\a.py" => C:/kit/a.py
    cmd /c 'start "" /wait python a.py' => C:/shop/a.py
    cmd /c powershell -File tools\a.ps1 => C:/shop/tools/a.ps1
    cmd /c npm.cmd test =>
    cmd /c 'echo a.bat ^& b.bat' =>
    cmd /c 'if exist x a.bat' =>
    cmd /c start out\a.html =>
    Start-Process python -ArgumentList 'tools\a.py --fast' -Wait -NoNewWindow => C:/shop/tools/a.py
    Start-Process -NoNewWindow -FilePath pwsh -ArgumentList '-File','"C:\my kit\a.ps1"' => C:/my kit/a.ps1
    Start-Process powershell -ArgumentList "-NoProfile -File a.ps1" => C:/shop/a.ps1
    $p = Start-Process .\a.bat -WorkingDirectory C:\kit -PassThru => C:/kit/a.bat
    saps node @('a.js', 'x') => C:/shop/a.js
    Start-Process cmd -Args '/c a.bat' => C:/shop/a.bat
    Start-Process tools\a.ps1 =>
    Start-Process out\report.html =>
    $later = { .\a.ps1 } =>
  `),
  )('%s runs %s', (line, file) => expect(all(line, 'script').join()).toBe(file));

  test('a program has the step that it has in bash', () => {
    for (const line of ['git push --force-with-lease=main origin', 'npm test -- --run', 'npx @scope/tool@2 check'])
      expect(steps(line, 'powershell-last-exit-code')).toEqual(steps(line, 'bash'));
  });

  test('PowerShell is recognised under its program, or by its syntax', () => {
    const argv = ['C:\\Program Files\\PowerShell\\7\\pwsh.exe', '-NoProfile', '-Command', 'gc C:\\a.md'];
    expect(parseArgv(argv, CWD)).toMatchObject([{ reads: ['C:/a.md'] }]);
    expect(parseCommand("$p='C:\\a.md'; Get-Content $p")).toMatchObject([{ reads: ['C:/a.md'] }]);
  });

  test('a missing file is found in a wrapped error', () => {
    const hashes = missingFileHashes(
      "gc : Cannot find path 'C:\\Users\\kim\\.kit\\lo\r\nng.md' because it does not exist.",
    );
    expect(isReportedUnreadable('~/.kit/long.md', hashes)).toBe(true);
    expect(isReportedUnreadable('~/.kit/other.md', hashes)).toBe(false);
  });
});

// The two columns: under `-Command`, and under a caller that exits with $LASTEXITCODE.
test.each(
  rows(String.raw`
  python a.py => relayed own
  & .\a.ps1 => relayed own
  cd tools; python a.py => relayed own
  python a.py; exit $LASTEXITCODE => own own
  python a.py; $code = $LASTEXITCODE; git status; exit $code => own own
  python a.py; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE } => own own
  python a.py; if ($LASTEXITCODE -ne 0) { throw 'no' } => relayed relayed
  python a.py; if (-not $?) { exit 1 } => relayed relayed
  python a.py; if ($LASTEXITCODE) { exit $LASTEXITCODE }; git status => shared shared
  python a.py && git status => shared shared
  python a.py || exit 1 => relayed relayed
  python a.py 2>&1 => shared own
  python a.py; Write-Output done => masked own
  python a.py; git status => masked masked
  cmd /c a.bat => relayed own
  cmd /c 'a.bat & echo done' => masked masked
  cmd /c start a.bat => masked masked
  Start-Process python a.py -Wait => masked masked
  python a.py; exit 0 => masked masked
  python a.py | Select-Object -First 3 => masked masked
  try { python a.py } catch { 'no' } => masked masked
  if (Test-Path a.py) { python a.py } => masked masked
  & .\first.ps1; python a.py => shared shared
  $ErrorActionPreference = 'Stop'; gc a.md; python a.py => shared shared
`),
)('the exit code of %s is %s', (line, expected) => {
  const proof = (shell) => steps(line, shell).findLast((step) => step.script).exit ?? 'own';
  expect(`${proof('powershell')} ${proof('powershell-last-exit-code')}`).toBe(expected);
});

test.each(
  rows(String.raw`
  $apiKey = 'plum'; gc "C:\kit\$apiKey\a.md"
  $env:DB_PASS = 'plum'; tool "C:\kit\$env:DB_PASS"
  $x = 'Plum93xQ'; gh api "/home/$x"; & $x
  Set-Content a.md plum.md; 'plum.md' | Out-File b.md; Write-Host plum.md -plum
  Set-Content -Path a.md -Value 'C:\plum'
  ConvertTo-SecureString 'plum.md' -AsPlainText
  tool -Password plum.md
  tool -Password x,plum.md
  cmd /c 'set TOKEN=plum.md& echo plum.md | tool --key plum.md'
  Start-Process tool -ArgumentList '--key plum.md'
  tool login corp\plum
  'plum' | docker login --password-stdin
`),
)('%s keeps no secret', (line) => expect(JSON.stringify(steps(line))).not.toMatch(/plum/i));

test('any text gives steps', () => {
  const piece = fc.constantFrom(
    ...'gc & . $a = ( ) { } " \' ` | ; , @ if foreach exit .\\a.ps1 > é😀 \n'.split(' '),
    ' ',
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => Array.isArray(steps(pieces.join('')))),
    { seed: 1 },
  );
  expect(steps(`${'('.repeat(20_000)}a${')'.repeat(20_000)}`)).toEqual([{ inline_code: true, exit: 'masked' }]);
  expect(all('gc a.md', 'reads')).toEqual(['C:/shop/a.md']);
});

describe('Windows paths', () => {
  test.each(
    rows(String.raw`
    bash /c/kit/a.sh => C:/kit/a.sh
    cd /d/kit && ./a.sh => D:/kit/a.sh
    python tools\a.py => C:/shop/tools/a.py
    "tools\a.sh" => C:/shop/tools/a.sh
    d='C:\kit'; python "$d\a.py" => C:/kit/a.py
    cmd //c 'tools\a.bat' => C:/shop/tools/a.bat
    python "$USERPROFILE/a.py" => ~/a.py
  `),
  )('in Git Bash, %s runs %s', (line, file) => expect(all(line, 'script', 'bash')).toEqual([file]));

  test('each has one spelling, and other systems keep theirs', () => {
    for (const path of ['c:\\shop\\a\\b', '\\\\?\\C:\\shop\\a\\b', 'C:/shop\\a/b', 'a\\b', '/cygdrive/c/shop/a/b'])
      expect(resolvePath(path, CWD)).toBe('C:/shop/a/b');
    expect([resolvePath('/c/a', '/p'), resolvePath('a\\b', '/p')]).toEqual(['/c/a', '/p/a\\b']);
  });

  test("the catalog's backslashes and another case name the same folder", () => {
    const folder = 'C:\\Users\\Kim\\.kit\\tea';
    expect(samePath(folder, 'C:/users/kim/.kit/tea') && samePath(folder, '~/.kit/tea')).toBe(true);
    expect([below(folder, 'C:/users/kim/.kit/tea/A.md'), below(folder, '~/.kit/tea/A.md')]).toEqual(['A.md', 'A.md']);
    expect([isWithin('C:/shop/app', CWD), isWithin('C:/shops', CWD), samePath('/a', '/A')]).toEqual([
      true,
      false,
      false,
    ]);
  });
});
