// Removes from an earlier release's events the operands and program names that may be secrets. Runs once, on upgrade.
import type { Step } from '../../model/facts.js';
import { hasKnownExtension } from '../../model/file-types.js';
import { type Transaction, packRows, unpack } from '../db/connection.js';
import { writeSetting } from '../db/settings.js';
import { REWRITE_DUE } from './forget.js';

/** The last format whose release kept any operand with a dot or a leading slash as a path. */
export const LAST_UNCLEAN_FORMAT = 8;
const PAGE_ROWS = 20_000;

const isPath = (operand: string): boolean => hasKnownExtension(operand) || operand.includes('/skills/');
/** A password that `sudo -S` read was taken for a command. Programs' names hardly ever mix capitals and digits. */
const mayBePassword = (program: string): boolean => /[A-Z]/.test(program) && /\d/.test(program);

function cleaned(step: Step): Step {
  const uses = step.uses?.filter(isPath);
  const program = step.script === undefined && mayBePassword(step.program ?? '') ? undefined : step.program;
  return { ...step, program, uses: uses?.length ? uses : undefined };
}

export async function cleanOperands(db: Transaction): Promise<void> {
  for (let after = -1; ; ) {
    const rows = await db.all<{ row: number; fact: string }>(
      `select rowid::double as row, fact::varchar as fact from normalized.events
       where rowid > $1::bigint and regexp_matches(fact, '"uses":|"program":"[^"]*[A-Z]') order by rowid limit ${PAGE_ROWS}`,
      [after],
    );
    const changed = rows.flatMap(({ row, fact }) => {
      const parsed = JSON.parse(fact) as { steps?: Step[] };
      const clean = { ...parsed, steps: parsed.steps?.map(cleaned) };
      return JSON.stringify(clean) === JSON.stringify(parsed) ? [] : [{ row, clean }];
    });
    if (changed.length > 0)
      await db.run(
        `update normalized.events set fact = clean from ${unpack({ row: 'bigint', clean: 'json' })} where events.rowid = row`,
        [packRows(changed)],
      );
    if (rows.length < PAGE_ROWS) break;
    after = rows.at(-1)?.row ?? after;
  }
  // The old values are still in the file's free blocks, as are the events that the next scan replaces.
  await writeSetting(db, REWRITE_DUE, 'yes');
}
