// `user` rows: requests, tool results, and the text of skills, all of which reach the model as the user's.
import { fingerprintOf, skillTextFacts, summaryField } from '../../../core/agents.js';
import { type Fields, fields, list, resolvePath, text } from '../../../core/index.js';
import { markArguments, withVariables, withoutArguments } from './skill-body.js';
import {
  childThreadOf,
  failureOf,
  isInlineFailure,
  isTaskNotification,
  isUserDecision,
  isUserRefusal,
  loadFailure,
  readNotification,
  skillNamed,
  successOf,
  textsOf,
} from './tools.js';
import type { Row } from './transcript-row.js';

/** Stands for the call id of a skill that the user typed. */
const TYPED = 'typed';
const BASE_DIRECTORY = /^Base directory for this skill: (.+)\n?/;
/** Rows that Claude Code writes for what the user does beside the conversation. */
const ASIDE = /^<(local-command-\w+|bash-\w+|system-reminder|user-memory-input|user-prompt-submit-hook)>/;

/** Injected rows that can stand where the text of a command file would. */
const NOTICE = /^(Skill \S+ is already loaded|\[Image[: ]|Caveat: )/;

const tagIn = (message: string, name: string): string | undefined =>
  message.startsWith('<command-')
    ? new RegExp(`<${name}>([\\s\\S]*?)</${name}>`).exec(message)?.[1]?.trim()
    : undefined;

function readSkillResult(
  { state, emit, thread }: Row,
  call_id: string,
  block: Fields,
  details: Fields,
  refused: boolean,
): void {
  const asked = state.skillCalls[call_id] || undefined;
  delete state.skillCalls[call_id];
  if (block.is_error === true) {
    const reason = loadFailure(textsOf(block.content).join('\n'), refused);
    emit({ type: 'skill.failed', ...skillNamed(asked), mode: 'tool', reason }, { call_id });
    return;
  }
  const skill = text(details.commandName) ?? asked;
  emit({ type: 'skill.activated', ...skillNamed(skill), mode: 'tool' }, { call_id });
  state.loading = { skill, call: call_id, next: details.status !== 'forked' };
  // A fork's own file does not say which subagent called it.
  const fork = details.status === 'forked' ? text(details.agentId) : undefined;
  if (fork && thread) emit({ type: 'thread.started', parent_thread_id: thread }, { thread_id: fork });
}

/** `toolDenialKind` is no guide: it says `user-rejected` also where a setting turned the call away. */
function refusedByUser({ record, state }: Row, message: string): boolean {
  const { decision, source } = fields(record.permissionDecision);
  if (decision === 'reject' && text(source)) return isUserDecision(source);
  return isUserRefusal(message, state.refused === true);
}

function readResult(row: Row, block: Fields): void {
  const { record, state, emit } = row;
  const call_id = text(block.tool_use_id);
  if (call_id === undefined) return;
  const details = fields(record.toolUseResult ?? record.tool_use_result);
  const refused = record.toolDenialKind !== undefined || fields(record.permissionDecision).decision === 'reject';
  if (Object.hasOwn(state.skillCalls, call_id)) return readSkillResult(row, call_id, block, details, refused);

  const shell = state.shellCalls.includes(call_id);
  if (shell) state.shellCalls = state.shellCalls.filter((id) => id !== call_id);
  const checks = state.checkCalls?.includes(call_id);
  if (checks) state.checkCalls = state.checkCalls?.filter((id) => id !== call_id);
  const output = textsOf(block.content).join('\n');
  const result = block.is_error === true ? failureOf(output, shell) : successOf(output, details, shell);
  // A call that the user cuts short is written as a refusal, although it ran.
  const cut = record.toolCallEnded === 'stopped_during_run';
  const fact = cut
    ? { status: 'unknown' as const }
    : refused && block.is_error === true
      ? { status: 'denied' as const }
      : result;
  const byUser = fact.status === 'denied' && refusedByUser(row, output);
  if (byUser) state.refused = true;
  emit(
    {
      type: 'tool.completed',
      ...fact,
      ...(byUser && { refused: true }),
      ...(checks && summaryField(output, fact.status !== 'unknown')),
      child_thread_id: shell ? undefined : childThreadOf(output, details),
    },
    { call_id },
  );
}

/** The text of a command file, or of a bundled skill, has no line that names a folder. Only its place marks it. */
function commandText({ record, state: { loading } }: Row, blocks: readonly string[]): string | undefined {
  const isNext = loading?.next && (record.sourceToolUseID ?? loading.call) === loading.call;
  return isNext
    ? blocks.find((block) => !ASIDE.test(block) && !NOTICE.test(block) && !block.startsWith('<command-'))
    : undefined;
}

/** The phrase `BASE_DIRECTORY` also occurs in prompts and tool output, and counts only where Claude Code itself put it. */
function readInstructions(row: Row, blocks: readonly string[], opensThread: boolean): boolean {
  const { record, state, context, emit } = row;
  const injected = record.isMeta === true || record.isSynthetic === true || record.sourceToolUseID !== undefined;
  const body = injected ? (blocks.find((block) => BASE_DIRECTORY.test(block)) ?? commandText(row, blocks)) : undefined;
  if (body === undefined) return false;
  const folder = BASE_DIRECTORY.exec(body)?.[1]?.trim();
  const dir = folder === undefined ? undefined : resolvePath(folder);
  const preloaded = blocks[0]?.includes('<skill-format>') ? tagIn(blocks[0], 'command-name') : undefined;
  const call_id = text(record.sourceToolUseID) ?? (opensThread || preloaded ? undefined : state.loading?.call);
  const skill = preloaded ?? (opensThread || call_id ? undefined : state.loading?.skill);
  const shown = withoutArguments(
    body.replace(BASE_DIRECTORY, ''),
    state.arguments?.[call_id ?? TYPED],
    context.hashPrompt,
  );
  // A file on disk may spell out its own folder, so the fingerprint that finds it is of the paths as they were shown.
  const textFacts = {
    ...skillTextFacts(withVariables(shown, dir ?? '', state.session), dir),
    fingerprint: fingerprintOf(shown),
  };
  state.loading = undefined;
  delete state.arguments?.[call_id ?? TYPED];
  if (skill !== undefined)
    emit({ type: 'skill.activated', ...skillNamed(skill), mode: preloaded ? 'preload' : 'user', dir });
  emit(
    { type: 'instruction.loaded', skill, dir, ...textFacts, forked: (opensThread && !preloaded) || undefined },
    { call_id },
  );
  return true;
}

export function readNotificationText({ emit }: Row, notification: string): void {
  const ended = readNotification(notification);
  // The call belongs to the turn that launched it, not to this one.
  if (ended) emit({ type: 'tool.completed', ...ended.result }, { call_id: ended.callId, turn_id: undefined });
}

function readRequest(row: Row, message: string): void {
  const { record, state, context, emit } = row;
  const own = text(record.turnPromptId);
  const current = text(record.promptId);
  // A fork stamps the rows that it replays with its own first prompt's id, and keeps the original beside it.
  if (own !== undefined) state.replaying = current !== undefined && own !== current;
  state.turnBefore = state.turn;
  state.asked = undefined;
  state.turn = own ?? current ?? text(record.uuid) ?? `at-${context.position}`;
  if (!state.replaying && state.parent !== undefined) {
    emit({ type: 'session.started', forked_from: state.parent }, { key: state.session });
    state.parent = undefined;
  }
  if (isTaskNotification(message)) {
    emit({ type: 'turn.started', automatic: true });
    return readNotificationText(row, message);
  }
  const tagged = tagIn(message, 'command-name')?.replace(/^\//, '');
  // A typed skill that forks leaves only the plain `/name` in its parent.
  const command = tagged ?? (own === undefined ? /^\/([\w:.-]+)(?:\s|$)/.exec(message)?.[1] : undefined);
  const typed = tagged === undefined ? message : `/${tagged} ${tagIn(message, 'command-args') ?? ''}`;
  // A local command, such as /model, puts its name first. One that expands to a prompt puts its message first.
  state.loading = tagged === undefined ? undefined : { skill: tagged, next: message.startsWith('<command-message>') };
  state.typed = command;
  const marks = state.loading && markArguments(tagIn(message, 'command-args'), context.hashPrompt);
  state.arguments = marks && { [TYPED]: marks };
  state.shellCalls = [];
  state.checkCalls = undefined;
  emit({ type: 'turn.started', prompt_hash: context.hashPrompt(typed), command });
}

/** The output of a local command, which gives the turn back. A typed skill whose inline command fails ends as one. */
export function readLocalOutput({ state, emit }: Row, output: string): void {
  if (state.typed !== undefined && output.startsWith('<local-command-stderr>') && isInlineFailure(output))
    emit({ type: 'skill.failed', skill: state.typed, mode: 'user', reason: loadFailure(output, false) });
  state.typed = state.loading = undefined;
  state.turn = state.turnBefore ?? state.turn;
}

export function readUserRow(row: Row, opensThread: boolean): void {
  const { record, state, thread, emit } = row;
  const { content } = fields(record.message);
  const results = list(content).filter((block) => fields(block).type === 'tool_result');
  if (thread === undefined) state.turn ??= text(record.promptId);
  for (const block of results) readResult(row, fields(block));
  const blocks = textsOf(content);
  const [first = ''] = blocks;
  if (first.startsWith('[Request interrupted by user')) return emit({ type: 'turn.ended', status: 'interrupted' });
  if (results.length > 0 || readInstructions(row, blocks, opensThread)) return;
  if (/^<local-command-std(out|err)>/.test(first)) readLocalOutput(row, first);

  const automatic = record.isMeta === true || record.isSynthetic === true || record.isCompactSummary === true;
  // Early versions announce a Skill call with a command row whose name has no slash.
  const announces = state.loading?.call !== undefined && tagIn(first, 'command-name')?.startsWith('/') === false;
  const request = blocks.filter((block) => !ASIDE.test(block));
  if (automatic || announces || row.streamed || (blocks.length > 0 && request.length === 0)) return;
  if (thread === undefined) readRequest(row, request.join('\n'));
  else if (isTaskNotification(first)) readNotificationText(row, first);
}
