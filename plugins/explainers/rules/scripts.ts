// Rules that explain why a bundled script failed.
import { shortVersion } from '../../../core/model/short-ids.js';
import { plural, unique } from '../../../core/util/lists.js';
import type { ResourceUse, Run } from '../../../core/model/run.js';
import type { Dossier, Inference } from '../../../core/plugin/explainer.js';

const NO_OUTPUT = "the script's output, which is never kept";
const CITED_RUNS = 3;

/** As for the verdict, only a script's last run counts. */
const lastUse = (run: Run, script: string): ResourceUse | undefined =>
  run.resources.findLast((use) => use.path === script && use.action === 'executed' && use.status !== 'denied');

const failedScripts = (run: Run): ResourceUse[] =>
  unique(run.resources.map((use) => lastUse(run, use.path))).filter(
    (use): use is ResourceUse => use?.status === 'failed',
  );

const where = (runs: readonly Run[], script: string, status: 'ok' | 'failed'): Run[] =>
  runs.filter((run) => lastUse(run, script)?.status === status);

/** An assumed version may not be the one that ran, so it can carry no claim about versions. */
const versionOf = ({ version }: Run): string | undefined =>
  version?.basis === 'assumed' ? undefined : version?.digest;

const ids = (runs: readonly Run[]): string[] => runs.slice(-CITED_RUNS).map(({ id }) => id);

const sameRequest = (a: Run, b: Run): boolean => a.prompt_hash !== null && a.prompt_hash === b.prompt_hash;

export function beganWithVersion({ run, history }: Dossier): Inference[] {
  const version = versionOf(run);
  if (version === undefined) return [];
  const own = history.filter((each) => versionOf(each) === version);
  const earlier = history.filter(
    (each) => each.started_at < run.started_at && (versionOf(each) ?? version) !== version,
  );
  return failedScripts(run).flatMap(({ path, event_id }) => {
    const before = earlier.findLast((each) => ['ok', 'failed'].includes(lastUse(each, path)?.status ?? ''));
    const previous = before && versionOf(before);
    if (!before || !previous || where([before], path, 'ok').length === 0) return [];
    const old = earlier.filter((each) => versionOf(each) === previous);
    const [passed, failed] = [where(old, path, 'ok'), where(own, path, 'failed')];
    const oldFailures = where(old, path, 'failed').length;
    if (where(own, path, 'ok').length > 0 || oldFailures * 4 > passed.length) return [];
    const [from, to] = [shortVersion(previous), shortVersion(version)];
    const agentChanged = before.agent !== run.agent || before.agent_version !== run.agent_version;
    return {
      code: 'began_with_version',
      message:
        `${path} may have been broken by version ${to}: it passed in ${passed.length} of ` +
        `${plural(passed.length + oldFailures, 'run')} of ${from}, and in 0 of ${plural(failed.length, 'run')} since.`,
      next_step: `Look at what that edit changed in ${path} and in the instructions for it, then run it by hand.`,
      evidence: [event_id, ...ids(passed), ...ids(failed.filter(({ id }) => id !== run.id)), previous, version],
      missing: [
        NO_OUTPUT,
        ...(passed.some((each) => sameRequest(each, run)) ? [] : ['a run of both versions on the same request']),
        ...(agentChanged ? ['a run of both versions on the same release of the same agent'] : []),
      ],
    };
  });
}

/** The codes with which a POSIX shell reports that it could not start a command. */
const NOT_STARTED: Record<number, [cause: string, fix: string]> = {
  126: ['it is not executable', 'Make it executable, or have SKILL.md name its interpreter.'],
  127: [
    'it, its interpreter or a program that it calls was not found',
    "Check its path in SKILL.md and its first line, and name what it needs under the frontmatter's compatibility.",
  ],
};

export const cannotStart = ({ run }: Dossier): Inference[] =>
  failedScripts(run).flatMap(({ path, exit_code, event_id }) => {
    const [cause, fix] = NOT_STARTED[exit_code ?? 0] ?? [];
    if (!cause || !fix) return [];
    const message = `${path} exited ${exit_code}, which usually means that ${cause}.`;
    return { code: 'script_cannot_start', message, next_step: fix, evidence: [event_id], missing: [NO_OUTPUT] };
  });

export function failsSometimes({ run, history }: Dossier): Inference[] {
  const own = history.filter((each) => versionOf(each) !== undefined && versionOf(each) === versionOf(run));
  return failedScripts(run).flatMap(({ path, event_id }) => {
    const passed = where(own, path, 'ok');
    const like = passed.findLast((each) => sameRequest(each, run)) ?? passed.at(-1);
    if (!like) return [];
    const runs = passed.length + where(own, path, 'failed').length;
    return {
      code: 'fails_sometimes',
      message: `${path} passed in ${passed.length} of ${runs} runs of this same version, so its input or its surroundings may be what differs.`,
      next_step: 'Compare how it was called here and in the cited run, in which it passed.',
      evidence: [event_id, like.id],
      missing: [NO_OUTPUT, 'the values of its arguments, and the files that it was given'],
    };
  });
}
