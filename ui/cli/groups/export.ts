import { type Command, InvalidArgumentError } from 'commander';
import { lazy } from '../lazy.js';

function parseSeconds(value: string): number {
  if (!/^\d{1,5}$/.test(value)) throw new InvalidArgumentError('Give a whole number of seconds.');
  return Number(value);
}

export function addExportCommands(program: Command): void {
  program
    .command('export')
    .description('send the pending runs to an OTLP backend, or to the configured exporters')
    .option('--otlp [url]', 'the OTLP/HTTP endpoint (without a URL: OTEL_EXPORTER_OTLP_ENDPOINT)')
    .option('--header <name=value...>', 'a header for --otlp, on top of OTEL_EXPORTER_OTLP_HEADERS')
    .option('--no-evidence', 'with --otlp, leave out what `sri import` needs to read the runs back')
    .option('--include-open', 'also send the runs whose turn has not ended')
    .option('--resend', 'send every run again')
    .option('--retry-for <seconds>', 'how long to keep trying a backend that is down or busy', parseSeconds, 15)
    .action(lazy(() => import('../commands/collection/export.js'), 'exportRuns'));
  program
    .command('connect')
    .description('forward this machine to a team server: test the connection, then save it in the config')
    .argument('<url...>', 'the server; of several, this machine picks one and stays with it')
    .requiredOption('--token-file <file>', 'a file with a token of the ingest role, or - for standard input')
    .option('--ca-file <file>', "the certificate of the server's authority, if that is a private one")
    .action(lazy(() => import('../commands/connect.js'), 'connect'));
  program
    .command('disconnect')
    .description('stop forwarding, and remove the saved token')
    .action(lazy(() => import('../commands/connect.js'), 'disconnect'));
}
