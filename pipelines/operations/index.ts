// All that the CLI, the API and MCP can ask for. Requests and answers are plain JSON, so that they can cross a socket.
import type { GroupRequest } from '../../core/analysis/compare-groups.js';
import { compareRuns } from '../../core/analysis/compare-runs.js';
import type { ReportRequest } from '../../core/analysis/experiments/report.js';
import { type Overview, attentionQueue, overviewCounts } from '../../core/analysis/overview.js';
import { capabilityMatrix } from '../../core/analysis/capabilities.js';
import { RECIPES } from '../../core/analysis/recipes.js';
import type { SkillRequest } from '../../core/analysis/skill-report.js';
import { type SkillFilter, listSkills } from '../../core/analysis/skills.js';
import type { RunDetail } from '../../core/model/run-detail.js';
import { listImports } from '../../core/store/write/imports.js';
import { findRunWithRelated } from '../../core/store/read/related-runs.js';
import { type PageRequest, pageOfRuns } from '../../core/store/read/run-pages.js';
import { listExperiments } from '../../core/store/write/experiments.js';
import { type RunFilter, countRuns, findRun, listRuns, withDetail } from '../../core/store/read/runs.js';
import { describeViews } from '../../core/store/read/describe-views.js';
import { countsBySender } from '../../core/store/read/event-counts.js';
import { findSession } from '../../core/store/read/sessions.js';
import { type SqlOptions, runUserSql } from '../../core/store/read/user-sql.js';
import { isRewriteDue, rewriteIfDue } from '../maintenance/compact.js';
import { MAINTENANCE_OPERATIONS } from '../maintenance/operations.js';
import { pipelineGraph } from '../config/graph.js';
import { EXPORT_OPERATIONS } from '../export/operations.js';
import { AUTHORING_OPERATIONS } from './authoring/index.js';
import { explainRun } from './explain.js';
import type { ImportRequest } from '../import/import-files.js';
import { inspectEvent, showSource } from './inspect-event.js';
import { knownAgents } from './known-agents.js';
import type { TrialsRequest } from './experiments.js';
import type { RequestOptions } from '../ingest/scan-report.js';
import type { Runtime } from '../runtime/runtime.js';
import { query } from './query.js';
import { describeSettings } from './settings.js';
import { type Attestation, attest } from './verify.js';
import { type WhyRequest, why } from './why.js';

type None = Record<string, never>;

export const OPERATIONS = {
  scan: async ({ scanner, store }: Runtime, { cwd }: { cwd?: string }, options: RequestOptions) => {
    const report = await scanner.scan({ ...options, cwd });
    // An upgrade leaves a rewrite due. If there is no room for it now, the next scan tries again.
    if (await isRewriteDue(store)) await scanner.runExclusive(() => rewriteIfDue(store)).catch(() => undefined);
    return report;
  },
  import: async (runtime: Runtime, request: ImportRequest, options: RequestOptions) =>
    (await import('../import/import-files.js')).importFiles(runtime, request, options),
  imports: (runtime: Runtime, _: None) => runtime.store.read(listImports),
  undo_import: async (runtime: Runtime, { id }: { id: string }) =>
    (await import('../import/import-files.js')).undoImport(runtime, id),
  profiles: async (runtime: Runtime, _: None) => (await import('../import/profiles.js')).listProfiles(runtime),
  profile: async (runtime: Runtime, { name }: { name: string }) =>
    (await import('../import/profiles.js')).showProfile(runtime, name),
  ...EXPORT_OPERATIONS,
  ...MAINTENANCE_OPERATIONS,
  ...AUTHORING_OPERATIONS,
  rebuild: async (runtime: Runtime, _: None, options: RequestOptions) => ({
    sessions: await runtime.scheduler.rebuild(options.signal),
  }),
  verify: (runtime: Runtime, attestation: Attestation) => attest(runtime, attestation),
  capabilities: async ({ wiring }: Runtime, _: None) => capabilityMatrix(wiring.routes.map(({ adapter }) => adapter)),
  agents: async (runtime: Runtime, request: { url: string }) =>
    (await import('./component-status.js')).agentChannels(runtime, request),
  pipelines: async (runtime: Runtime, _: None) => (await import('./component-status.js')).pipelineActivity(runtime),
  senders: query((db, _: None) => countsBySender(db)),
  graph: async ({ config }: Runtime, _: None) => pipelineGraph(config),
  runs: query((db, filter: RunFilter) => listRuns(db, filter)),
  run_page: query((db, request: PageRequest) => pageOfRuns(db, request)),
  totals: query((db, filter: RunFilter) => countRuns(db, filter)),
  run: query((db, { id }: { id: string }) => findRunWithRelated(db, id)),
  session: query((db, key: { id: string; agent?: string }) => findSession(db, key)),
  event: query((db, { id }: { id: string }, { wiring }) => inspectEvent(db, wiring.routes, id)),
  event_source: (runtime: Runtime, { id }: { id: string }) => showSource(runtime, id),
  settings: (runtime: Runtime, _: None) => describeSettings(runtime),
  attention: query((db, _: None) => attentionQueue(db)),
  // Each half gets a connection, and so a core, of its own.
  overview: async (runtime: Runtime, filter: RunFilter, options: RequestOptions): Promise<Overview> => {
    await runtime.scanner.waitForRuns(options);
    const [counts, attention] = await Promise.all([
      runtime.store.read((db) => overviewCounts(db, filter)),
      runtime.store.read((db) => attentionQueue(db, filter)),
    ]);
    return { ...counts, attention };
  },
  compare: query(async (db, { a, b, same_task }: { a: string; b: string; same_task?: boolean }) => {
    const runs = await withDetail(db, [await findRun(db, a), await findRun(db, b)]);
    return compareRuns(...(runs as [RunDetail, RunDetail]), same_task);
  }),
  compare_groups: query(async (db, request: GroupRequest) =>
    (await import('../../core/analysis/compare-groups.js')).compareGroups(db, request),
  ),
  skill_report: query(async (db, request: SkillRequest, runtime) =>
    (await import('../../core/analysis/skill-report.js')).skillReport(db, request, await knownAgents(runtime)),
  ),
  experiments: query((db, _: None) => listExperiments(db)),
  experiment_report: query(async (db, request: ReportRequest) =>
    (await import('../../core/analysis/experiments/report.js')).experimentReport(db, request),
  ),
  experiment_import: async (runtime: Runtime, request: TrialsRequest) =>
    (await import('./experiments.js')).importTrials(runtime, request),
  experiment_remove: async (runtime: Runtime, { name }: { name: string }) =>
    (await import('./experiments.js')).removeExperiment(runtime, name),
  skills: query(async (db, filter: SkillFilter, runtime) => listSkills(db, filter, await knownAgents(runtime))),
  why: query((db, request: WhyRequest, runtime, { signal }) => why(db, request, runtime, signal)),
  sql: async (runtime: Runtime, { sql, ...limits }: { sql: string } & SqlOptions, options: RequestOptions) => {
    await runtime.scanner.waitForRuns(options);
    return runUserSql(runtime.store, sql, limits, options.signal);
  },
  explain: explainRun,
  schema: (runtime: Runtime, _: None) => runtime.store.read(describeViews),
  recipes: (_runtime: Runtime, _: None) => Promise.resolve(RECIPES),
};

export type OperationName = keyof typeof OPERATIONS;
export type RequestOf<Name extends OperationName> = Parameters<(typeof OPERATIONS)[Name]>[1];
export type AnswerOf<Name extends OperationName> = Awaited<ReturnType<(typeof OPERATIONS)[Name]>>;

export type Client = <Name extends OperationName>(
  name: Name,
  request: RequestOf<Name>,
  options?: RequestOptions,
) => Promise<AnswerOf<Name>>;

export const localClient =
  (runtime: Runtime): Client =>
  (name, request, options = {}) =>
    (OPERATIONS[name] as (runtime: Runtime, request: unknown, options: RequestOptions) => Promise<never>)(
      runtime,
      request,
      options,
    );
