#!/usr/bin/env node
// The `sri` executable: runs the command, and prints any error with its next step.
import { UserError, codeOf, diskError, messageOf } from '../../core/util/errors.js';
import { createProgram } from './program.js';
import { note } from './terminal.js';
import { tuneProcessFor } from './tuning.js';

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error) => process.exit(codeOf(error) === 'EPIPE' ? 0 : 1));
// The service's log may be on a full disk, which must not end the service.
process.stderr.on('error', () => undefined);

const program = createProgram();
program.hook('preAction', (_, command) => tuneProcessFor(command.name()));
try {
  await program.parseAsync();
} catch (error) {
  process.exitCode ||= 1;
  if (program.opts().debug && error instanceof Error) note(error.stack ?? '');
  const cause = diskError(error) ?? error;
  const nextStep =
    cause instanceof UserError ? cause.nextStep : 'Run it again with --debug to see where this happened.';
  note([`sri: ${messageOf(cause)}`, nextStep].filter(Boolean).join('\n'));
}
