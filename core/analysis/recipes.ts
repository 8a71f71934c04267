// Named queries. They use only the public views, so each is also a starting point for a user's own.
import { UserError } from '../util/errors.js';

export interface Recipe {
  name: string;
  description: string;
  sql: string;
}

const recipe = (name: string, description: string, sql: string): Recipe => ({
  name,
  description,
  sql: sql.trim().replace(/^ {4}/gm, ''),
});

export const RECIPES: readonly Recipe[] = [
  recipe(
    'skill-health',
    'How do the runs of each skill end?',
    `
    select skill, count(*) as runs,
      count(*) filter (verdict = 'ok' and adherence <> 'unchecked') as ok,
      count(*) filter (verdict = 'ok' and adherence = 'unchecked') as unchecked,
      count(*) filter (verdict = 'failed') as failed,
      count(*) filter (verdict = 'needs_review') as needs_review,
      count(*) filter (verdict = 'incomplete') as incomplete,
      max(started_at) as last_run_at
    from runs
    group by skill
    order by failed desc, needs_review desc, runs desc, skill`,
  ),
  recipe(
    'first-boundaries',
    'At which stage does each skill first go wrong?',
    `
    select skill, first_boundary, count(*) as runs, arg_max(id, started_at) as latest_run
    from runs
    where first_boundary is not null
    group by skill, first_boundary
    order by runs desc, skill, first_boundary`,
  ),
  recipe(
    'flaky-scripts',
    'Which bundled scripts both pass and fail within one version?',
    `
    select skill, path as script, left(version, 8) as version,
      count(*) filter (status = 'ok') as passed,
      count(*) filter (status = 'failed') as failed,
      list_sort(list(distinct exit_code) filter (exit_code <> 0)) as exit_codes,
      arg_max(run_id, started_at) filter (status = 'failed') as latest_run
    from resources
    where action = 'executed'
    group by skill, path, resources.version
    having passed > 0 and failed > 0
    order by failed desc, skill, script`,
  ),
  recipe(
    'skipped-steps',
    'Which required steps do agents pass over?',
    `
    select skill, name as step, kind, target,
      count(*) filter (status = 'needs_review') as skipped,
      count(*) as runs,
      arg_max(run_id, started_at) filter (status = 'needs_review') as latest_run
    from checks
    where strength = 'required' and status <> 'not_evaluable' and kind <> 'verification'
      and run_id in (select id from runs where verdict <> 'incomplete')
    group by skill, name, kind, target
    having skipped > 0
    order by skipped / runs desc, skipped desc, skill, step`,
  ),
  recipe(
    'broken-bans',
    'Which prohibitions were broken, and by which agent?',
    `
    select skill, target, agent, count(distinct run_id) as runs, arg_max(run_id, started_at) as latest_run
    from checks
    where strength = 'prohibited' and status = 'violated'
    group by skill, target, agent
    order by runs desc, skill, target, agent`,
  ),
  recipe(
    'unchecked',
    'Which skills have ok runs that could not be checked, and why?',
    `
    select skill, unchecked_reason, count(*) as runs, arg_max(id, started_at) as latest_run
    from runs
    where verdict = 'ok' and adherence = 'unchecked'
    group by skill, unchecked_reason
    order by runs desc, skill, unchecked_reason`,
  ),
  recipe(
    'friction',
    'Which versions of a skill get in the way most?',
    `
    select skill, left(version, 8) as version, count(*) as runs,
      count(*) filter (refusals + interrupts + skill_edits + failed_steps > 0) as with_friction,
      sum(refusals)::bigint as refusals, sum(interrupts)::bigint as interrupts,
      sum(skill_edits)::bigint as skill_edits, sum(failed_steps)::bigint as failed_steps
    from runs
    group by skill, runs.version
    having with_friction > 0
    order by with_friction desc, skill, version`,
  ),
  recipe(
    'unverified-claims',
    "Where did the agent report completion although the skill's verification had not passed?",
    `
    select skill, verification, count(*) as runs, arg_max(id, started_at) as latest_run
    from runs
    where reported = 'completed' and verification not in ('passed', 'not_declared')
    group by skill, verification
    order by runs desc, skill, verification`,
  ),
  recipe(
    'failed-loads',
    'Which skills were asked for and did not load?',
    `
    select skill, agent, message, count(*) as runs, arg_max(run_id, started_at) as latest_run
    from findings
    where code = 'not_loaded'
    group by skill, agent, message
    order by runs desc, skill, agent`,
  ),
  recipe(
    'unused-skills',
    'Which skills take up context in every session and have never run?',
    `
    select name as skill, agent, scope, listing_tokens, path
    from skills
    where state = 'active' and agent in (select agent from sessions)
      and not exists (from runs where skill = name or skill_path = path)
    order by listing_tokens desc, skill, agent`,
  ),
  recipe(
    'trigger-rate',
    'In how many of the sessions that offer a skill does the model choose it?',
    `
    with offers as (select agent, session_id, unnest(skills_offered) as skill from sessions),
      choices as (
        select distinct agent, session_id, skill, true as was_chosen
        from runs
        where loaded and activation_mode not in ('user', 'preload'))
    select skill, agent, count(*) as offered, count(was_chosen) as chosen, round(chosen / offered, 2) as rate
    from offers left join choices using (agent, session_id, skill)
    group by skill, agent
    order by chosen desc, offered desc, skill, agent`,
  ),
  recipe(
    'versions',
    'How has each version of a skill fared?',
    `
    select skill, left(version, 8) as version, min(started_at) as first_run_at, count(*) as runs,
      count(*) filter (verdict = 'ok' and adherence <> 'unchecked') as ok,
      count(*) filter (verdict = 'ok' and adherence = 'unchecked') as unchecked,
      count(*) filter (verdict = 'failed') as failed,
      count(*) filter (version_basis = 'assumed') as version_assumed
    from runs
    where version is not null
    group by skill, runs.version
    order by skill, first_run_at`,
  ),
  recipe(
    'cost',
    'How many tokens and seconds does a run of each skill take?',
    `
    select skill, agent, count(*) as runs,
      sum(input_tokens + output_tokens)::bigint as tokens,
      median(nullif(input_tokens + output_tokens, 0))::bigint as median_tokens,
      round(median(duration_ms) / 1000, 1) as median_seconds,
      round(quantile_cont(duration_ms, 0.95) / 1000, 1) as p95_seconds,
      round(median(working_ms) / 1000, 1) as median_working_seconds
    from runs
    where loaded
    group by skill, agent
    order by tokens desc, skill, agent`,
  ),
  recipe(
    'daily',
    'How many runs were there on each day, and how many failed?',
    `
    select started_at::date as day, count(*) as runs,
      count(*) filter (verdict = 'failed') as failed,
      count(distinct skill) as skills
    from runs
    group by day
    order by day desc`,
  ),
];

export function findRecipe(name: string): Recipe {
  const wanted = name.trim().toLowerCase().replaceAll('_', '-');
  const found = RECIPES.find((each) => each.name === wanted);
  if (found) return found;
  throw new UserError(
    `There is no recipe "${name}".`,
    `The recipes are: ${RECIPES.map((each) => each.name).join(', ')}.`,
  );
}
