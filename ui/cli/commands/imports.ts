import { plural, unique } from '../../../core/util/lists.js';
import type { PastImport } from '../../../core/store/write/imports.js';
import { withBackend } from '../backend.js';
import type { GlobalOptions } from '../options.js';
import { whenWords, withTilde } from '../render/words.js';
import { type Column, table } from '../table.js';
import { print, printJson } from '../terminal.js';
import { exportChanges } from './scan.js';

const filesWords = ({ files: [first, ...rest], complete }: PastImport): string =>
  `${withTilde(first?.file ?? '')}${rest.length > 0 ? ` and ${rest.length} more` : ''}${complete ? '' : ' (unfinished)'}`;

const COLUMNS: Column<PastImport>[] = [
  { title: 'IMPORT', text: (past) => past.id, whole: true },
  { title: 'WHEN', text: (past) => whenWords(past.imported_at), whole: true },
  {
    title: 'PROFILE',
    text: (past) => unique(past.files.map((file) => `${file.profile}@${file.profile_version}`)).join(', '),
  },
  { title: 'RECORDS', text: (past) => String(past.records), right: true },
  { title: 'REJECTED', text: (past) => String(past.rejected), right: true },
  { title: 'NEW EVENTS', text: (past) => String(past.new_events), right: true },
  { title: 'RUNS', text: (past) => String(past.runs), right: true },
  { title: 'FILES', text: filesWords },
];

export const listImports = (options: GlobalOptions): Promise<void> =>
  withBackend(options, async (ask) => {
    const imports = await ask('imports', {});
    if (options.json) printJson(imports);
    else
      print(
        imports.length > 0 ? table(imports, COLUMNS) : 'Nothing has been imported. `sri import FILE` reads an export.',
      );
  });

export const undoImport = (id: string, options: GlobalOptions): Promise<void> =>
  withBackend(options, async (ask) => {
    const undone = await ask('undo_import', { id });
    await exportChanges(ask);
    if (options.json) printJson(undone);
    else
      print(
        `Undid ${undone.id}: ${plural(undone.removed_events, 'event')} removed. Any that another source also holds are kept.`,
      );
  });
