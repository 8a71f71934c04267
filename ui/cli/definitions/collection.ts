// Defines the commands and flags under "Collection" in `sri --help-all`.
import { type Command, InvalidArgumentError } from 'commander';
import { parsePort } from '../arguments.js';
import { lazy } from '../lazy.js';

function parseSeconds(value: string): number {
  if (!/^\d{1,5}$/.test(value)) throw new InvalidArgumentError('Give a whole number of seconds.');
  return Number(value);
}

function addImportCommands(program: Command): void {
  program
    .command('import')
    .description('read traces or sessions from files, folders or standard input')
    .argument('<paths...>', 'files or folders; - is standard input')
    .option('--profile <name>', 'a name, NAME@VERSION or a YAML file (default: the one that fits)')
    .option('--dry-run', 'report what would be imported, and store nothing')
    .action(lazy(() => import('../commands/collection/import.js'), 'importFiles'));

  const imports = program
    .command('imports')
    .description('list past imports, or undo one')
    .action(lazy(() => import('../commands/collection/import.js'), 'listImports'));
  imports
    .command('undo')
    .description('remove the events that only this import holds')
    .argument('<id>', "an import's id, or the start of it")
    .action(lazy(() => import('../commands/collection/import.js'), 'undoImport'));

  const list = lazy(() => import('../commands/collection/profiles.js'), 'listProfiles');
  const profiles = program.command('profiles').description('list, show and test import profiles').action(list);
  profiles.command('list').description('list the formats that `sri import` reads').action(list);
  profiles
    .command('show')
    .description("print a profile's YAML")
    .argument('<profile>')
    .action(lazy(() => import('../commands/collection/profiles.js'), 'showProfile'));
  profiles
    .command('test')
    .description('check a profile, and try it on files without storing anything')
    .argument('<profile>')
    .argument('[paths...]')
    .option('--expect <skills>', 'fail unless exactly these skills have runs (comma-separated)')
    .action(lazy(() => import('../commands/collection/profiles.js'), 'testProfile'));
}

export function addCollectionCommands(program: Command): void {
  program.commandsGroup('Collection:');
  program
    .command('scan')
    .description("read what is new in the agents' session files and skill folders")
    .action(lazy(() => import('../commands/collection/scan.js'), 'scan'));
  addImportCommands(program);
  program
    .command('export')
    .description('send the pending runs to an OTLP backend, or to the configured exporters')
    .option('--otlp [url]', 'the OTLP/HTTP endpoint (without a URL: OTEL_EXPORTER_OTLP_ENDPOINT)')
    .option('--header <name=value...>', 'a header for --otlp, on top of OTEL_EXPORTER_OTLP_HEADERS')
    .option('--no-evidence', 'with --otlp, leave out what `sri import` needs to read the runs back')
    .option('--include-open', 'also send the runs whose turn has not ended')
    .option('--resend', 'send every run again')
    .option('--remove', 'send nothing, and remove the URL of --otlp from the destinations')
    .option('--retry-for <seconds>', 'how long to keep trying a backend that is down or busy', parseSeconds, 15)
    .action(lazy(() => import('../commands/collection/export.js'), 'exportRuns'));
  program
    .command('connect')
    .description('forward this machine to a team server: test the connection, then save it in the config')
    .argument('<url...>', 'the server; given several, this machine picks one and keeps to it')
    .requiredOption('--token-file <file>', 'a file with a token of the ingest role, or - for standard input')
    .option('--ca-file <file>', "the certificate of the server's authority, if that is a private one")
    .action(lazy(() => import('../commands/collection/connect.js'), 'connect'));
  program
    .command('disconnect')
    .description('stop forwarding, and remove the saved token')
    .action(lazy(() => import('../commands/collection/connect.js'), 'disconnect'));
  program
    .command('rebuild')
    .description('recompute all relationships and findings from the stored evidence')
    .action(lazy(() => import('../commands/collection/scan.js'), 'rebuild'));
  program
    .command('demo')
    .description('try sri on sample sessions, in a throwaway store')
    .argument('[run]', 'show this sample run')
    .option('--port <n>', 'serve the samples on this port, also without a terminal (default: a free one)', parsePort)
    .action(lazy(() => import('../commands/collection/demo.js'), 'demo'));
}
