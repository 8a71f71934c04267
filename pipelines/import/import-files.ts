// Runs `sri import`, its dry run, and the undoing of an import.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { UserError } from '../../core/util/errors.js';
import { unique } from '../../core/util/lists.js';
import type { Intake } from '../../core/plugin/receiver.js';
import { REWRITE_DUE, copyTombstones } from '../../core/store/maintenance/forget.js';
import {
  type ImportedFile,
  type PastImport,
  countMissing,
  filesInUse,
  listImports,
  newImportId,
  readsLaterVersion,
  removeImport,
  runsOfImport,
  saveImport,
} from '../../core/store/write/imports.js';
import { writeSetting } from '../../core/store/db/settings.js';
import { Store } from '../../core/store/store.js';
import { UnreadableFile } from '../../core/files/json-lines.js';
import { rewriteIfDue } from '../maintenance/compact.js';
import { Importers, type Plan, planImport } from './plan.js';
import { RoutedIntake } from '../ingest/intake.js';
import { ScanLog, type ScanReport, type ScanScope } from '../ingest/scan-report.js';
import { PipelineMetrics } from '../runtime/metrics.js';
import type { Runtime } from '../runtime/runtime.js';
import { reconstructPending } from '../reconstruct/pending-sessions.js';
import { BatchWriter } from '../ingest/batch-writer.js';

type Parts = Pick<Runtime, 'log' | 'store' | 'wiring' | 'writer' | 'scheduler' | 'scanner'>;

export interface ImportRequest {
  /** Absolute paths of files and folders, or `-` for the options's input. */
  paths: string[];
  /** A name, with or without `@VERSION`, or the absolute path of a profile. */
  profile?: string;
  dry_run?: boolean;
  /** Where the user asked from. Its skills are read, to check the imported runs against. */
  cwd?: string;
}

export interface ImportReport extends ScanReport {
  /** Null for a dry run. Importing the same files again gives the same id. */
  id: string | null;
  profile: string;
  /** Null where the files had different profiles. */
  profile_version: number | null;
  /** The runs that the files hold. */
  runs: number;
  skills: { skill: string; runs: number }[];
  /** Why no run was found, or why some were left out. */
  notes: string[];
}

type ImportOutcome = Pick<ImportReport, 'id' | 'skills'> & { report: ScanReport; forgotten?: boolean };

/** An import's sources are its own, and are always read whole. */
const intakeOf = (intake: Intake, import_id: string): Intake => ({
  adapters: intake.adapters,
  checkpoint: () => undefined,
  open: (format, uri) => intake.open(format, uri, { import_id }),
  projects: (agent) => intake.projects(agent),
  catalog: (agent, skills, versions) => intake.catalog(agent, skills, versions),
});

/** Resolves to the digests of the inputs that were read to their end. */
async function readAll({ steps, refused }: Plan, intake: Intake, log: ScanLog): Promise<(string | null)[]> {
  for (const [file, reason] of refused) log.skipped(file, reason);
  // A stream's length is not known, which a total of 0 stands for.
  const total = steps.reduce((sum, [input]) => sum + (input.size ?? Number.NaN), 0) || 0;
  let done = 0;
  const onBytes = (bytes: number): void => log.progress(Math.min((done += bytes), total || Infinity), total);
  const digests: (string | null)[] = [];
  for (const [input, importer] of steps) {
    input.onBytes = onBytes;
    try {
      await importer.take(input, { intake, observer: log, onBytes });
    } catch (error) {
      if (!(error instanceof UnreadableFile)) throw error;
      input.readError = error.message;
    }
    input.rest();
    if (input.readError) log.skipped(input.uri, input.readError);
    if (log.signal.aborted) return digests;
    digests.push(input.readError ? null : await input.digest().catch(() => null));
  }
  log.progress(total || done, total || done);
  return digests;
}

const totalOf = (skills: ImportReport['skills']): number => skills.reduce((sum, { runs }) => sum + runs, 0);

const contentOf = (files: readonly ImportedFile[]): string[] =>
  files.map(({ digest, profile, profile_version }) => `${digest} ${profile}@${profile_version}`).sort();

/** The name of a file that held only what was forgotten is not kept either. */
async function unnameForgotten(runtime: Parts, past: PastImport): Promise<void> {
  await runtime.store.write(async (db) => {
    const files = (await filesInUse(db, past)) ?? [];
    if (files.length === past.files.length) return;
    await saveImport(db, { ...past, files });
    await writeSetting(db, REWRITE_DUE, 'yes');
  });
  await runtime.scanner.runExclusive(() => rewriteIfDue(runtime.store));
}

async function store(runtime: Parts, plan: Plan, scope: ScanScope): Promise<ImportOutcome> {
  const { store, wiring } = runtime;
  const redacted = (text: string): string => wiring.routes.reduce((clean, route) => route.redaction.text(clean), text);
  const files = plan.steps.map(([input, { name, version }]) => ({
    file: redacted(input.uri),
    profile: name,
    profile_version: version,
  }));
  const id = newImportId();
  const begun: PastImport = {
    id,
    imported_at: new Date().toISOString(),
    files: files.map((file) => ({ ...file, digest: null })),
    records: 0,
    rejected: 0,
    new_events: 0,
    runs: 0,
    complete: false,
  };
  let digests: (string | null)[] = [];
  const { forgottenEvents } = runtime.writer.filter;
  const reading = async (intake: Intake, log: ScanLog): Promise<void> => {
    // First, so that an import that is killed can still be undone.
    await store.write((db) => saveImport(db, begun));
    digests = await readAll(plan, intakeOf(intake, id), log);
  };
  const report = await runtime.scanner.read(reading, scope);
  const [skills, earlier] = await store.read(
    async (db) => [await runsOfImport(db, id), await listImports(db)] as const,
  );
  const { records, rejected, new_events, interrupted } = report;
  const read = files.map((file, at) => ({ ...file, digest: digests[at] ?? null }));
  const same =
    read.every(({ digest }) => digest) &&
    earlier.find((other) => other.complete && isDeepStrictEqual(contentOf(other.files), contentOf(read)));
  const forgotten = runtime.writer.filter.forgottenEvents > forgottenEvents;
  if (same && new_events === 0 && !(await store.read((db) => readsLaterVersion(db, id, same.id)))) {
    await store.write((db) => removeImport(db, id));
    await runtime.scheduler.reconstructPending();
    return { id: same.id, skills, report, forgotten };
  }
  const ended = { ...begun, files: read, records, rejected, new_events, runs: totalOf(skills), complete: !interrupted };
  await store.write((db) => saveImport(db, ended));
  if (forgotten) await unnameForgotten(runtime, ended);
  return { id, skills, report, forgotten };
}

/** Imports into a store that is thrown away. Like any other, it holds only minimized events. */
async function dryRun(runtime: Parts, plan: Plan, scope: ScanScope): Promise<ImportOutcome> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'sri-dry-run-'));
  let scratch: Store | undefined;
  try {
    const store = (scratch = (await Store.tryOpen(folder)) as Store);
    const { routes } = runtime.wiring;
    const log = new ScanLog(scope);
    await store.write((db) => runtime.store.read((live) => copyTombstones(live, db)));
    const metrics = new PipelineMetrics();
    const writer = await BatchWriter.create(store, metrics);
    const services = { store, writer, metrics, clock: Date.now, hashPrompt: () => '' };
    const id = newImportId();
    await readAll(
      plan,
      intakeOf(new RoutedIntake(services, routes, { onOpen: (source) => log.sources.push(source) }), id),
      log,
    );
    const report = await log.commit();
    await reconstructPending({ store, recent: writer.recent, routes, log: runtime.log, signal: log.signal });
    const new_events = await store.read((from) => runtime.store.read((other) => countMissing(from, other)));
    const skills = await store.read((db) => runsOfImport(db, id));
    return { id: null, skills, report: { ...report, new_events }, forgotten: writer.filter.forgottenEvents > 0 };
  } finally {
    await scratch?.close();
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

export const importersOf = ({ wiring }: Pick<Runtime, 'wiring'>): Importers =>
  new Importers(wiring.routes.map((route) => route.adapter));

export async function importFiles(runtime: Parts, request: ImportRequest, options: ScanScope): Promise<ImportReport> {
  const plan = await planImport(request, importersOf(runtime), options.input);
  const { id, skills, report, forgotten } = await (request.dry_run ? dryRun : store)(runtime, plan, {
    ...options,
    cwd: request.cwd,
  });
  const importers = unique(plan.steps.map(([, importer]) => importer));
  return {
    id,
    profile: importers.map(({ name }) => name).join(', '),
    profile_version: importers.length === 1 ? (importers[0]?.version ?? null) : null,
    ...report,
    runs: totalOf(skills),
    skills,
    notes: forgotten
      ? ['What `sri forget` removed was left out.']
      : skills.length > 0
        ? []
        : unique(importers.flatMap((importer) => importer.whyNoRun?.() ?? [])),
  };
}

export interface Undone {
  id: string;
  /** Those that no other import, scan or live channel holds. */
  removed_events: number;
}

export async function undoImport(runtime: Parts, given: string): Promise<Undone> {
  const prefix = given.toLowerCase().replace(/^(i_)?/, 'i_');
  const [found, other] = (await runtime.store.read(listImports)).filter(
    ({ id }) => prefix !== 'i_' && id.startsWith(prefix),
  );
  if (!found) throw new UserError(`No import has an id that starts with "${given}".`, '`sri imports` lists them.');
  if (other) throw new UserError(`"${given}" starts the id of several imports.`, 'Give more of the id.');
  let removed_events = 0;
  // As a reading, so that it waits for an import that is under way.
  await runtime.scanner.read(async () => {
    removed_events = await runtime.store.write((db) => removeImport(db, found.id));
  });
  await runtime.scheduler.reconstructPending();
  return { id: found.id, removed_events };
}
