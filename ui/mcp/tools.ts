// The MCP tools. Each calls one or two operations, and shortens the answer to fit a model's context.
import { z } from 'zod';
import { fileNameFor } from '../../core/expectations/stated/locations.js';
import { UserError } from '../../core/util/errors.js';
import { mainSteps } from '../../core/model/run-detail.js';
import { headlineOf, outlineOf } from '../../core/model/run-status.js';
import type { Run } from '../../core/model/run.js';
import { ADHERENCES, VERDICTS } from '../../core/model/vocabulary.js';
import type { RunWithRelated } from '../../core/store/read/related-runs.js';
import type { Client } from '../../pipelines/operations/index.js';
import { TIME_HELP, timeOf } from '../shared/time.js';

const MAX_ROWS = 30;
const MAX_STEPS = 60;
const MAX_IDS = 5;
const MAX_VERSIONS = 3;
const SQL_TIMEOUT_MS = 20_000;

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  input: Input;
  answer(input: z.output<Input>, ask: Client): Promise<unknown>;
}

const tool = <Input extends z.ZodObject>(definition: Tool<Input>): Tool => definition as unknown as Tool;

const runId = z.string().min(1).describe("A run's id, or the start of it");
const skillName = z.string().min(1).describe("A skill's name, with or without its plugin's prefix");

const FILTERS = {
  agent: z.string().optional().describe('Such as claude-code or codex'),
  project: z.string().optional().describe("An absolute path, or a project folder's name"),
  since: z.string().optional().describe('An age such as 12h or 7d, or a date such as 2026-12-01'),
};

function withParsedSince<Filter extends { since?: string }>(
  filter: Filter,
): Omit<Filter, 'since'> & { since?: number } {
  const since = filter.since ? timeOf(filter.since) : undefined;
  if (Number.isNaN(since)) throw new UserError(`since: ${TIME_HELP}`);
  return { ...filter, since };
}

function outline(run: Run): object {
  const { agent, project, repository, started_at, first_boundary, summary, parent_run_id, friction } = run;
  return {
    ...outlineOf(run),
    agent,
    project,
    repository,
    started_at,
    first_boundary,
    summary,
    parent_run_id,
    friction,
  };
}

/** A step that is taken hundreds of times would fill the answer with ids. */
const withFewIds = <Item extends { evidence: string[] }>(item: Item): Item => ({
  ...item,
  evidence: item.evidence.slice(0, MAX_IDS),
});

function shortenedRun({ timeline, sources: _, ...run }: RunWithRelated): object {
  const steps = mainSteps(timeline, MAX_STEPS).map(({ stage, label, status, exit_code, grade, highlight }) => ({
    stage,
    label,
    status,
    exit_code,
    grade,
    highlight: highlight ?? undefined,
  }));
  return {
    headline: headlineOf(run),
    ...run,
    checks: run.checks.map(withFewIds),
    findings: run.findings.map(withFewIds),
    resources: run.resources.slice(-MAX_STEPS),
    artifacts: run.artifacts.slice(-MAX_STEPS),
    timeline: steps,
    timeline_omitted: timeline.length - steps.length,
  };
}

export const TOOLS: readonly Tool[] = [
  tool({
    name: 'overview',
    description:
      'How skills have fared: verdicts by skill and agent, and what needs attention, with repeats grouped. Start here when no skill or run is named.',
    input: z.strictObject({ skill: skillName.optional(), ...FILTERS }),
    async answer(filter, ask) {
      const {
        attention,
        by_skill,
        by_time: _,
        period: _period,
        ...rest
      } = await ask('overview', withParsedSince(filter));
      return { ...rest, attention: attention.slice(0, MAX_ROWS), by_skill: by_skill.slice(0, MAX_ROWS) };
    },
  }),
  tool({
    name: 'list_runs',
    description:
      'Lists uses of skills, newest first, each with its verdict, its adherence and a summary. Gives the ids for explain_run.',
    input: z.strictObject({
      skill: skillName.optional(),
      ...FILTERS,
      verdicts: z.array(z.enum(VERDICTS)).min(1).optional().describe('Only runs with one of these verdicts'),
      adherence: z.array(z.enum(ADHERENCES)).min(1).optional().describe('Only runs with one of these'),
      limit: z.int().min(1).max(100).default(20),
    }),
    async answer({ limit, ...given }, ask) {
      const filter = withParsedSince(given);
      const { verdicts, ok_unchecked } = await ask('totals', filter);
      return { matching: verdicts, ok_unchecked, runs: (await ask('runs', { ...filter, limit })).map(outline) };
    },
  }),
  tool({
    name: 'explain_run',
    description:
      'Why one run went as it did: its stages, each SKILL.md expectation with its line and status, findings, steps, and uncertain inferences with a next step.',
    input: z.strictObject({ run: runId }),
    answer: async ({ run: id }, ask) => ({
      run: shortenedRun(await ask('run', { id })),
      inferences: (await ask('explain', { id, offline: true })).inferences,
    }),
  }),
  tool({
    name: 'get_skill',
    description:
      'One skill: where it is installed, its lint problems, why it does or does not fire, the turns that probably wanted it and did not load it, and for its latest versions how often each expectation was met.',
    input: z.strictObject({ name: skillName, ...FILTERS }),
    async answer(request, ask) {
      const { versions, ...report } = await ask('skill_report', withParsedSince(request));
      const why = await ask('why', { name: request.name, missed: { prompts: 'compared' } });
      return {
        ...report,
        why: why.filter(({ agent }) => agent === (request.agent ?? agent)),
        versions: versions.slice(0, MAX_VERSIONS).map(({ files: _, ...version }) => version),
      };
    },
  }),
  tool({
    name: 'draft_checks',
    description:
      "Drafts a skill's checks. With only a name, it gives a prompt: answer that yourself. Then call it again with your answer as draft, to try it on the skill's past runs. It saves nothing: if the user wants the checks, write the file that it returns to .sri/expectations/ in the project.",
    input: z.strictObject({
      name: skillName,
      draft: z.string().max(200_000).optional().describe('The YAML that answers the prompt'),
    }),
    async answer({ name, draft }, ask) {
      if (draft === undefined) return ask('draft_prompt', { name });
      const result = await ask('try_draft', { name, answer: draft, drafted_by: 'an agent' });
      if (!result.valid) return { valid: false, errors: result.errors };
      return { ...result, file_name: fileNameFor(result.skill), changed: result.changed.slice(0, MAX_ROWS) };
    },
  }),
  tool({
    name: 'compare',
    description:
      "Give two runs (a, b) to find where they first diverge, or a skill to compare its versions, agents or models, as in 'did my edit help?'. It is observational, and shows no cause.",
    input: z.strictObject({
      a: runId.optional(),
      b: runId.optional(),
      same_task: z.boolean().optional().describe('The two runs had the same task, although their prompts differ'),
      skill: skillName.optional(),
      by: z.enum(['version', 'agent', 'model']).optional().describe('With skill. By default, version'),
    }),
    answer({ a, b, same_task, skill, by }, ask) {
      if (a && b && !skill) return ask('compare', { a, b, same_task });
      if (skill && !a && !b) return ask('compare_groups', { skill, by });
      throw new UserError('Give either a and b, or skill.');
    },
  }),
  tool({
    name: 'sql',
    description:
      'Runs one DuckDB SELECT over all runs. Without a query, it lists the views and their columns: do that first. For the meanings of columns, give a view.',
    input: z.strictObject({
      query: z.string().optional(),
      view: z.string().optional().describe('Describes this view, instead of running a query'),
      limit: z.int().min(1).max(1000).default(100).describe('The most rows to give'),
    }),
    async answer({ query, view, limit }, ask) {
      if (query?.trim()) return ask('sql', { sql: query, limit, timeout_ms: SQL_TIMEOUT_MS });
      const views = await ask('schema', {});
      const brief = views.map((each) => ({ ...each, columns: each.columns.map(({ name }) => name) }));
      return views.find(({ name }) => name === view) ?? { views: brief };
    },
  }),
];
