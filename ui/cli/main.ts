#!/usr/bin/env node
import { UserError, codeOf, diskFault, messageOf } from '../../core/util/errors.js';
import { shareDuckDbMemory } from '../../pipelines/memory.js';
import { createProgram } from './program.js';
import { note } from './terminal.js';

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error) => process.exit(codeOf(error) === 'EPIPE' ? 0 : 1));
// The service's log may be on a full disk, which must not end the service.
process.stderr.on('error', () => undefined);

shareDuckDbMemory();
const program = createProgram();
try {
  await program.parseAsync();
} catch (error) {
  process.exitCode ||= 1;
  if (program.opts().debug && error instanceof Error) note(error.stack ?? '');
  const told = diskFault(error) ?? error;
  const nextStep = told instanceof UserError ? told.nextStep : 'Run it again with --debug to see where this happened.';
  note([`sri: ${messageOf(told)}`, nextStep].filter(Boolean).join('\n'));
}
