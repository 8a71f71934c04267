// Selects all that is sent to the model. No absolute path, session, project or prompt hash is included.
import { unique } from '../../../core/util/lists.js';
import { isAbsolute } from '../../../core/util/paths.js';
import { type RunDetail, mainSteps } from '../../../core/model/run-detail.js';
import type { Run } from '../../../core/model/run.js';
import type { Dossier } from '../../../core/plugin/explainer.js';

const MAX_STEPS = 60;
const MAX_RUNS = 20;

function nearestRuns({ run, history }: Dossier): Run[] {
  const at = history.findIndex(({ id }) => id === run.id);
  const from = Math.max(0, Math.min(at - MAX_RUNS / 2, history.length - MAX_RUNS - 1));
  return history.slice(from, from + MAX_RUNS + 1).filter(({ id }) => id !== run.id);
}

/** Paths inside the skill or the project are relative already. Any other may name a person or a client. */
function pathHider(run: RunDetail): (text: string) => string {
  const named = run.timeline
    .flatMap(({ steps }) => steps)
    .flatMap(({ script, reads, writes, uses }) => [script, reads, writes, uses].flat());
  const outside = unique([
    ...named,
    run.project,
    run.repository,
    run.skill_path,
    ...run.artifacts.map(({ path }) => path),
  ])
    .filter((path): path is string => !!path && path !== '/' && (isAbsolute(path) || /^(~|…|\.\.)\//.test(path)))
    .sort((a, b) => b.length - a.length);
  // Known paths are replaced first, since the pattern cannot find the end of a path that holds a space.
  return (text) =>
    outside
      .reduce((hidden, path) => hidden.replaceAll(path, '[path]'), text)
      .replace(/(?<=^|[\s("'`])(?:[A-Za-z]:|~)?\/[^\s/]+\/[^\s,;)]*/g, '[path]');
}

const outline = (run: Run): object => ({
  id: run.id,
  agent: run.agent,
  model: run.model,
  version: run.version?.basis === 'assumed' ? null : run.version?.digest,
  verdict: run.verdict,
  adherence: run.adherence,
  unchecked_reason: run.unchecked_reason,
  first_boundary: run.first_boundary,
});

export function evidenceJson(dossier: Dossier): string {
  const { run, skills } = dossier;
  const sent = {
    skill: { name: run.skill, description: skills.find(({ name }) => name === run.skill)?.description },
    run: {
      ...outline(run),
      activation: run.activation.mode,
      stages: run.stages,
      turns: run.turns,
      friction: run.friction,
      outcome: { reported: run.outcome.reported, verification: run.outcome.verification },
      findings: run.findings.map(({ code, target, message }) => ({ code, target, message })),
      checks: run.checks.map(({ name, strength, line, status }) => ({ name, strength, line, status })),
      steps: mainSteps(run.timeline, MAX_STEPS).map(({ evidence, stage, label, status, exit_code }) => ({
        id: evidence[0]?.event_id,
        stage,
        label,
        status,
        exit_code,
      })),
    },
    other_runs: nearestRuns(dossier).map((other) => ({
      ...outline(other),
      earlier: other.started_at < run.started_at,
      same_request: run.prompt_hash && other.prompt_hash ? run.prompt_hash === other.prompt_hash : null,
      findings: other.findings.map(({ code, target }) => ({ code, target })),
    })),
  };
  const hide = pathHider(run);
  return JSON.stringify(sent, (_, value: unknown) => (typeof value === 'string' ? hide(value) : (value ?? undefined)));
}
