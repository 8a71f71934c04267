// One event of a trace. A trace names no session or turn, so the reader of its file wraps each event in both.
import {
  type Ending,
  closingQuestion,
  skillTextFacts,
  folderOf,
  isFields,
  UNKNOWN_FOLDER,
} from '../../../core/agents.js';
import {
  type Fact,
  type Fields,
  type Format,
  type ReadContext,
  fields,
  instant,
  integer,
  Rejection,
  text,
} from '../../../core/index.js';
import { SKILL_TOOL, describeCall, loadFailure, resourcePath, resultOf } from './tools.js';
import { AGENT } from './workspaces.js';

interface State {
  /** The folders of the skills that this turn has loaded, by name. */
  folders: [name: string, folder: string][];
}

const ENDINGS = new Map<unknown, Ending>([
  ['done', 'completed'],
  ['error', 'failed'],
]);

const IGNORED = /^(assistant|memory|autonomy|model|host|cyberloop|plan)\.|^tool\.(approval_|fallback)/;

function loadFacts(input: Fields, result: Fields | undefined, state: State): Fact[] {
  const skill = text(input.name)?.trim();
  if (!result) return [{ type: 'skill.requested', skill }];
  if (result.ok !== true) return [{ type: 'skill.failed', skill, mode: 'tool', reason: loadFailure(result) }];
  const output = fields(result.output);
  const location = text(output.location);
  const dir = location && folderOf(location.replaceAll('\\', '/'));
  if (skill && dir) state.folders.push([skill, dir]);
  return [
    { type: 'skill.activated', skill, mode: 'tool', dir },
    { type: 'instruction.loaded', skill, dir, ...skillTextFacts(text(output.body) ?? '', dir) },
  ];
}

function resourceFacts(input: Fields, result: Fields | undefined, state: State): Fact[] {
  const name = text(input.name)?.trim();
  const folder = state.folders.find(([loaded]) => loaded === name)?.[1];
  // Without a load in this turn, only the path ties the call to its skill.
  const call = { tool: SKILL_TOOL, skill: folder && name };
  if (!result) return [{ type: 'tool.started', ...call }];
  const file = name && resourcePath(input, result);
  const steps = file ? [{ reads: [`${folder ?? `${UNKNOWN_FOLDER}/${name}`}/${file}`] }] : undefined;
  return [{ type: 'tool.completed', ...call, ...resultOf(call, result, undefined), steps }];
}

function callFacts(event: Fields, project: string | undefined, state: State): Fact[] {
  const call = fields(event.call);
  const [tool, input] = [text(call.tool), fields(call.input)];
  if (tool === undefined) throw new Rejection('call.tool is missing');
  const result = event.type === 'tool.completed' ? fields(event.result) : undefined;
  if (tool === SKILL_TOOL) return (text(input.resource) ? resourceFacts : loadFacts)(input, result, state);
  const described = describeCall(tool, input, project);
  if (!result) return [{ type: 'tool.started', ...described }];
  return [{ type: 'tool.completed', ...described, ...resultOf(described, result, project) }];
}

function factsOf(event: Fields, project: string | undefined, context: ReadContext<State>): Fact[] {
  switch (event.type) {
    case 'run.started':
      return [{ type: 'turn.started', prompt_hash: context.hashPrompt(text(event.goal) ?? '') }];
    case 'run.finished': {
      const status = ENDINGS.get(event.outcome) ?? 'interrupted';
      return [{ type: 'turn.ended', status, ...(status === 'completed' && closingQuestion(text(event.summary))) }];
    }
    case 'tool.calling':
    case 'tool.completed':
      return callFacts(event, project, context.state);
    default:
      if (!IGNORED.test(text(event.type) ?? '')) context.unknown(event.type);
      return [];
  }
}

function usageFact(record: Fields, response_id: string): Fact {
  const usage = fields(record.usage);
  return {
    type: 'model.responded',
    response_id,
    model: text(record.model),
    input_tokens: integer(usage.inputTokens),
    cached_tokens: integer(usage.cachedInputTokens),
    output_tokens: integer(usage.outputTokens),
  };
}

function read(record: Fields, context: ReadContext<State>): void {
  const [session_id, trace, project] = [text(record.session_id), text(record.trace), text(record.project)];
  if (session_id === undefined || trace === undefined) throw new Rejection('session_id or trace is missing');
  if (isFields(record.usage)) {
    // One sum for the whole turn cannot be shared among its runs, so it counts for the session alone.
    const time = instant(record.created_at);
    return context.emit({ key: `${session_id}/${trace}`, fact: usageFact(record, trace), session_id, project, time });
  }
  const event = fields(record.event);
  const id = text(fields(event.call).id);
  // Some providers number their calls afresh in each response.
  const call_id = id && `${trace}:${integer(event.step) ?? 0}:${id}`;
  const time = instant(event.timestamp);
  for (const fact of factsOf(event, project, context)) {
    context.emit({
      key: `${trace}/${context.position}/${time}`,
      fact,
      session_id,
      turn_id: trace,
      call_id,
      project,
      time,
    });
  }
}

export const heddleTrace: Format<State> = {
  name: 'heddle-trace',
  version: 2,
  agent: AGENT,
  channel: 'transcript',
  json_lists: true,
  capabilities: {
    stages: ['request', 'discovery', 'activation', 'instructions', 'resources', 'execution', 'artifacts', 'outcome'],
    exit_codes: true,
    turn_ends: true,
    // Heddle has no tool for subagents or questions.
    process: { shows: ['closing_questions', 'todos', 'command_purposes'], since: 2 },
    blind_spots: [
      'A turn is written only when it ends.',
      'The list of skills on offer is not recorded: it is derived from their states.',
      "Tokens are known for a session's latest turn only, and not for a run.",
      "The browser tools are unverified: their shapes come from Heddle's source, not from a recording.",
    ],
  },
  begin: () => ({ folders: [] }),
  read,
  recognises: (record) => text(record.trace) !== undefined && isFields(record.event) && 'session_id' in record,
};
