import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'csv-parse/sync';
import { asyncBufferFromFile, parquetReadObjects } from 'hyparquet';
import { expect, test } from 'vitest';
import { outputFile } from '../../../../ui/cli/commands/runs/sql-output.js';
import { csvText } from '../../../../ui/shared/sql-rows.js';
import { scannedRuns } from '../../../support/in-process.js';
import { Sandbox } from '../../../support/sandbox.js';

const column = (...cells) => ({ columns: [{ name: 'a', type: 'VARCHAR' }], rows: cells.map((cell) => [cell]) });

test('a query from a file as Windows saves it goes to Parquet that another reader opens', async () => {
  const box = new Sandbox().lay('claude-code', 'script-fails');
  const [run] = await scannedRuns(box);
  box.write('garden/q.sql', '\ufeff-- The failures\r\nselect id, started_at, channels\r\nfrom runs;\r\n\r\n');
  expect(await box.json('sql', '--file', 'q.sql', '--output', 'Runs.PARQUET')).toEqual({
    file: 'Runs.PARQUET',
    rows: 1,
  });
  expect(await parquetReadObjects({ file: await asyncBufferFromFile(path.join(box.project, 'Runs.PARQUET')) })).toEqual(
    [{ id: run.id, started_at: new Date(run.started_at), channels: ['transcript'] }],
  );
  expect(await box.json('sql', '--recipe', 'first-boundaries')).toMatchObject([{ latest_run: run.id }]);
  expect((await box.sri('sql', '--schema', 'checks')).stdout).toMatch(
    /^checks: One of[^]*\n {2}line +integer +Its line/,
  );

  box.write('garden/wide.sql', Buffer.from('\ufeffselect 1', 'utf16le'));
  expect((await box.sri('sql', '--file', 'wide.sql')).stderr).toContain('wide.sql is not UTF-8');
});

test('a file that cannot be written is named, and leaves nothing behind', async () => {
  const box = new Sandbox();
  expect(() => outputFile('runs.xlsx')).toThrow('Cannot tell a format');
  fs.mkdirSync(path.join(box.project, 'taken.csv'));
  await expect(outputFile(path.join(box.project, 'taken.csv')).save(column('x'))).rejects.toThrow('it is a folder');
  await expect(outputFile(path.join(box.project, 'no/a.parquet')).save(column('x'))).rejects.toThrow('no such file');
  expect(fs.readdirSync(box.project)).toEqual(['taken.csv']);
});

test('no cell of a CSV is a formula, whichever separator a spreadsheet splits at, and numbers stay numbers', async () => {
  const formulas = ['=1+1', '+1+1', '-1+1', '@SUM(A1)', '\t=1', '\r=1', '＝1', 'a;=1', 'a\t=1', 'a\n=1'];
  const csv = await csvText(column(...formulas));
  for (const delimiter of [',', ';', '\t']) {
    const cells = parse(csv, { delimiter }).flat();
    expect(cells).toHaveLength(formulas.length + 1);
    expect(cells.filter((cell) => /^[=+\-@\t\r＝]/.test(cell))).toEqual([]);
  }
  expect(await csvText(column(-1.5, '-9007199254740993'))).toBe('a\n-1.5\n-9007199254740993\n');
});
