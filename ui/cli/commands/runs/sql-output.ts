// Writes the result of `sri sql --output` as Parquet, CSV or JSON.
import fs from 'node:fs';
import path from 'node:path';
import { UserError, causeOf } from '../../../../core/util/errors.js';
import type { SqlResult } from '../../../../core/store/read/user-sql.js';
import { csvText, rowObjects } from '../../../shared/sql-rows.js';

interface Format {
  /** Whether the format needs each cell as DuckDB's own text, which preserves the exact value. */
  as_text?: boolean;
  write(result: SqlResult, file: string): Promise<void>;
}

const FORMATS: Record<string, Format> = {
  '.parquet': {
    as_text: true,
    write: async (result, file) => (await import('../../../../core/store/db/parquet.js')).writeParquet(result, file),
  },
  '.csv': { write: async (result, file) => fs.promises.writeFile(file, await csvText(result)) },
  '.json': { write: (result, file) => fs.promises.writeFile(file, `${JSON.stringify(rowObjects(result))}\n`) },
};

/** Picks the format from the file's extension. Saving is atomic: on failure, an existing file is unchanged. */
export function outputFile(file: string): { as_text?: boolean; save(result: SqlResult): Promise<void> } {
  const format = FORMATS[path.extname(file).toLowerCase()];
  if (!format) {
    throw new UserError(
      `Cannot tell a format from the name ${file}.`,
      `End it with one of: ${Object.keys(FORMATS).join(', ')}.`,
    );
  }
  const fresh = path.resolve(`${file}.${process.pid}.tmp`);
  return {
    as_text: format.as_text,
    async save(result) {
      try {
        fs.writeFileSync(fresh, '');
        await format.write(result, fresh);
        fs.renameSync(fresh, file);
      } catch (error) {
        if (fs.existsSync(fresh)) fs.rmSync(fresh);
        throw new UserError(`Cannot write ${file}: ${causeOf(error)}.`, 'Give --output another path.');
      }
    },
  };
}
