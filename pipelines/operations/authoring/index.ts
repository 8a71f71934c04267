// The operations of a skill's author: see each line's record, try expectations on history, and draft them.
import type { LinesRequest } from '../../../core/analysis/authoring/skill-lines.js';
import { query } from '../query.js';
import type { DraftRequest } from './draft.js';
import type { TrialRequest } from './try-expectations.js';

export const AUTHORING_OPERATIONS = {
  skill_lines: query(async (db, request: LinesRequest & { without_text?: boolean }, runtime) =>
    (await import('./skill-text.js')).linesWithText(db, request, runtime),
  ),
  run_text: query(async (db, request: { id: string; without_text?: boolean }, runtime) =>
    (await import('./skill-text.js')).textOfRun(db, request, runtime),
  ),
  try_expectations: query(async (db, request: TrialRequest, runtime) =>
    (await import('./try-expectations.js')).tryExpectations(db, request, runtime),
  ),
  draft_prompt: query(async (db, request: DraftRequest, runtime) =>
    (await import('./draft.js')).promptFor(db, request, runtime),
  ),
  try_draft: query(async (db, request: DraftRequest & { answer: string; drafted_by: string }, runtime) =>
    (await import('./draft.js')).tryDraft(db, request, runtime),
  ),
};
