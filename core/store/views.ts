// Defines the public SQL views. A column, once released, keeps its name and meaning.
import { idOut } from './db/connection.js';
import { RUN_VIEWS } from './run-views.js';
import { FRICTION_SUM, KINDS, type View, item, list, text, tokens, typed } from './view-columns.js';

/** Each version with its own expectations file and the user's applied. A project's file holds only in that project. */
const STATED_VERSIONS = `(select body ->> '$.applied.digest' as digest, arg_max(body -> 'applied', body ->> 'scope') as applied
  from evidence.stated_files where (body ->> 'scope') <> 'project' group by all)`;
const LATEST_VERSIONS = `(from evidence.skill_versions qualify extractor_version = max(extractor_version) over (partition by digest))`;

export const VIEWS: Readonly<Record<string, View>> = {
  ...RUN_VIEWS,
  sessions: {
    meaning: 'One session of an agent, with its subagents',
    from: 'finding.sessions',
    columns: {
      session_id: ['session_id', "The agent's own id"],
      agent: ['agent', 'The agent'],
      agent_version: [text('agent_version'), "The agent's release"],
      project: ['project', 'The folder that it was started in'],
      sender: [text('sender'), 'On a team server, the name of the token that sent it'],
      forked_from: [text('forked_from'), 'The session that it branched from, where the agent says'],
      started_at: [typed('started_at', 'timestamp'), 'Its first event'],
      ended_at: [typed('ended_at', 'timestamp'), 'Its last event'],
      turns: [typed('turns', 'integer'), 'Requests by the user'],
      model: [text('model'), 'The model that answered most'],
      ...tokens,
      channels: [list('channels'), 'The channels that saw it'],
      skills_offered: [list('skills_offered'), 'The skills listed to the model; null when no channel shows the list'],
      skills_undescribed: [list('skills_undescribed'), 'Those listed without their description'],
      repository: [
        `coalesce(${text('repository')}, project)`,
        "The main checkout of the project's git repository, else the project",
      ],
    },
  },
  events: {
    meaning: 'One minimized fact, with its provenance',
    from: 'normalized.cited_events',
    columns: {
      id: [idOut('id'), 'The same for every copy of the record'],
      type: ['type', 'Such as skill.activated or tool.completed'],
      occurred_at: ['occurred_at', 'When it happened'],
      time_source: ['time_source', 'Where that time came from: record, received, neighbour or file'],
      agent: ['agent', 'The agent'],
      agent_version: ['agent_version', "The agent's release"],
      session_id: ['session_id', 'The session'],
      thread_id: ['thread_id', 'The subagent; null on the main thread'],
      turn_id: ['turn_id', 'The turn, where the record names it'],
      call_id: ['call_id', 'The tool call'],
      project: ['project', 'The folder that the session was started in'],
      skill: [text('skill', 'fact'), 'The skill that the record itself names'],
      tool: [text('tool', 'fact'), 'The tool that it names'],
      payload: ['fact', 'All that is kept of the record'],
      grade: ['grade', 'observed or derived'],
      channel: ['channel', 'hook, otel, transcript, import, api or workspace'],
      adapter: ['adapter', 'The format that it was read as'],
      adapter_version: ['adapter_version', "That adapter's version"],
      source_id: ['source_id', 'Its row in sources'],
      locator: ['locator', 'Its place in the source: for a file of lines, the byte offset'],
    },
  },
  relationships: {
    meaning: 'The claim that an event belongs to a run, graded apart from the event',
    from: 'relationship.links',
    columns: {
      run_id: ['run_id', 'The run'],
      event_id: [idOut('event_id'), 'The event'],
      kind: ['kind', 'request, discovery, activation, parent, scope, resource, artifact or outcome'],
      basis: ['basis', 'The rule that made the link, such as skill_path or active_scope'],
      grade: ['grade', 'observed or derived'],
    },
  },
  imports: {
    meaning: 'One file of one import',
    from: `(select id, imported_at, unnest(json_extract(body, '$.files[*]')) as item from evidence.imports)`,
    columns: {
      id: ['id', 'The import. The ids of its sources start with it'],
      imported_at: ['imported_at', 'When it began'],
      ...item('file', 'The path, or stdin'),
      ...item('digest', "The SHA-256 of the file's bytes; null if it was not read to its end"),
      ...item('profile', 'What it was read as'),
      ...item('profile_version', "That profile's version", 'integer'),
    },
  },
  inferences: {
    meaning: 'An uncertain explanation that `sri explain` gave for a run as it now stands',
    from: `(select run_id, skill, explainer, ${typed('explained_at', 'timestamp', 'e.body')} as explained_at,
              unnest(json_extract(e.body, '$.inferences[*]')) as item
            from inference.explanations e join finding.runs r on r.id = run_id and r.revision = run_revision)`,
    columns: {
      run_id: ['run_id', 'The run'],
      skill: ['skill', "The run's skill"],
      explainer: ['explainer', "The explainer's id in the config"],
      explained_at: ['explained_at', 'When it was asked'],
      ...item('grade', 'Always inferred'),
      ...item('code', 'The kind of explanation, such as began_with_version'),
      ...item('message', 'The explanation in words'),
      ...item('next_step', 'What to try'),
      evidence: [`json_extract_string(item, '$.evidence[*].id')`, 'The events, runs and versions that it cites'],
      ...item('missing', 'The signals that would confirm or refute it', 'list'),
    },
  },
  sources: {
    meaning: 'One reading of a file or a stream by one version of an adapter',
    from: `evidence.sources left join (select ${text('source_id')} as id, body from state.checkpoints) using (id)`,
    columns: {
      id: ['id', 'The source'],
      uri: ['uri', 'The file or the receiver'],
      channel: ['channel', 'Its channel'],
      adapter: ['adapter', 'The format that it was read as'],
      adapter_version: ['adapter_version', "That adapter's version"],
      first_read_at: ['first_read_at', 'When its first event was stored'],
      records: [typed('tally.records', 'bigint'), 'Records read; null once the source has been replaced'],
      rejected: [typed('tally.rejected', 'bigint'), 'Records that could not be read'],
      unknown: [`body -> '$.tally.unknown'`, 'Records of kinds that the adapter does not know, by kind'],
    },
  },
  skills: {
    meaning: 'A skill as one agent finds it in one place, as of the last scan',
    from: `(select agent, path, body, ${text('name')} as name, ${text('scope')} as scope, ${text('state')} as state,
              if(${typed('per_project', 'boolean')}, ${text('project')}, null) as only_in
            from evidence.skill_sightings window place as (partition by agent, path, only_in)
            qualify since = max(since) over place and bool_or((${text('unlisted')}) is null) over place) s
      left join (select digest, ${text('description')} as description from ${LATEST_VERSIONS}) v on v.digest = ${text('digest', 's.body')},
      lateral (
        select count(*) as runs, count(*) filter (verdict = 'failed') as failures, max(started_at) as last_run_at,
          count(*) filter (verdict = 'ok' and adherence = 'unchecked') as ok_unchecked, ${FRICTION_SUM} as friction
        from finding.runs r
        where r.agent = s.agent and (s.only_in is null or r.project = s.only_in)
          and (r.skill_path = s.path or (r.skill = s.name and s.scope = 'plugin')))`,
    columns: {
      name: ['name', 'The name that the agent knows it by'],
      agent: ['agent', 'The agent'],
      scope: ['scope', 'project, user, plugin, builtin or admin'],
      project: [text('project'), 'The project that owns it, or in which it has this state'],
      path: ['path', 'Its folder'],
      state: ['state', 'active, user_only, shadowed, invalid, available, disabled, missing or removed'],
      shadowed_by: [text('shadowed_by'), 'The folder of the skill that takes its name'],
      description: ['description', 'From its frontmatter'],
      version: [text('digest'), 'The digest of its files'],
      listing_tokens: [typed('listing_tokens', 'integer'), 'An estimate of what listing it costs in every session'],
      runs: ['runs', 'Its runs'],
      failures: ['failures', 'Those that failed'],
      last_run_at: ['last_run_at', 'The start of the latest'],
      problems: [`body -> '$.problems'`, 'What lint finds in it'],
      ok_unchecked: ['ok_unchecked', 'Its ok runs that are unchecked'],
      friction: ['to_json(friction)', 'The refusals, interrupts, skill_edits and failed_steps of all its runs'],
    },
  },
  expectations: {
    meaning: 'What one version of a skill asks for or forbids',
    from: `(select digest, ${text('name')} as name, unnest(json_extract(coalesce(applied, body), '$.expectations[*]')) as item
      from ${LATEST_VERSIONS} left join ${STATED_VERSIONS} using (digest))`,
    columns: {
      version: ['digest', "The version's digest"],
      name: ['name', 'The name in its frontmatter'],
      ...item('kind', KINDS),
      ...item('target', 'What it concerns'),
      ...item('strength', 'required, conditional or prohibited'),
      ...item('line', 'The line that states it', 'integer'),
    },
  },
  trials: {
    meaning: 'One attempt at a task in one arm of an experiment, as imported',
    from: 'experiment.trials',
    columns: {
      experiment: ['experiment', "The experiment's name"],
      task: ['task', "The task's name, or its place in the file if it was given as prose"],
      arm: ['arm', 'The arm'],
      session_id: ['session_id', "The agent's session, where the file names one"],
      passed: ['passed', 'Whether the trial passed, as its file says'],
    },
  },
};

const quoted = (words: string): string => `'${words.replaceAll("'", "''")}'`;

export function viewsSql(): string {
  return Object.entries(VIEWS)
    .flatMap(([name, view]) => {
      const columns = Object.entries(view.columns);
      const selected = columns.map(([column, [expression]]) => `${expression} as "${column}"`);
      return [
        `create or replace view main.${name} as select ${selected.join(', ')} from ${view.from}`,
        `comment on view main.${name} is ${quoted(view.meaning)}`,
        ...columns.map(([column, [, meaning]]) => `comment on column main.${name}."${column}" is ${quoted(meaning)}`),
      ];
    })
    .join(';\n');
}
