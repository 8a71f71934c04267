// Reduces a shell command's exit code and output to the result fields of a call. The output is never kept.
import type { FactOf } from '../model/facts.js';
import { missingFileHashes } from '../shell/missing-files.js';
import { summaryField } from './summaries.js';

/** The fields of `tool.completed` that tell how a call went. */
export type CallResult = Pick<
  FactOf<'tool.completed'>,
  'status' | 'exit_code' | 'unreadable' | 'summaries' | 'refused' | 'fingerprint' | 'copy' | 'child_thread_id'
>;

/** With no exit code, the command may still be running. `checks`: it tests, lints or builds, as `hasPurpose` tells. */
export function commandResult(exit_code: number | undefined, output: string, checks: boolean): CallResult {
  const unreadable = missingFileHashes(output);
  return {
    status: exit_code === undefined ? 'unknown' : exit_code === 0 ? 'ok' : 'failed',
    exit_code,
    ...(unreadable.length > 0 && { unreadable }),
    ...(checks && summaryField(output, exit_code !== undefined)),
  };
}
