// The format of Claude Code's session transcripts.
import { PROCESS_FACTS, STAGES, texts } from '../../../core/agents.js';
import { type Fields, type Format, fields, resolvePath, text } from '../../../core/index.js';
import { isTaskNotification, textsOf } from './tools.js';
import { completedTurn, readAssistantRow } from './transcript-assistant.js';
import { listingFact } from './transcript-listing.js';
import { type Row, type TranscriptState, rowOf } from './transcript-row.js';
import { readLocalOutput, readNotificationText, readUserRow } from './transcript-user.js';

/** Known kinds of row that say nothing about skills. Some hold copies of the messages, and most of a file's bytes. */
const IGNORED =
  `api-request api-request-blob api-request-route api-request-shape call-started tools-used atis-latch last-prompt
  queue-operation cost-state mode permission-mode summary progress file-history-snapshot file-history-delta agent-name
  custom-title ai-title frame-link pr-link started relocated bridge-session stream_event rate_limit_event`.split(/\s+/);
const READ_ATTACHMENTS = 'skill_listing|dynamic_skill|queued_command';
export const SKIPPED = new RegExp(
  `^\\{"type":"(?:${IGNORED.join('|')})"|^\\{"parentUuid":[^,]*,"isSidechain":\\w+,(?:"agentId":[^,]*,)?"attachment":\\{"type":"(?!${READ_ATTACHMENTS})`,
);

function readAttachment(row: Row, attachment: Fields): void {
  if (attachment.type === 'skill_listing') {
    row.emit(listingFact(attachment));
  } else if (attachment.type === 'dynamic_skill') {
    row.emit({ type: 'skills.offered', skills: texts(attachment.skillNames).map((name) => ({ name })) });
  } else if (attachment.type === 'queued_command') {
    for (const prompt of textsOf(attachment.prompt).filter(isTaskNotification)) readNotificationText(row, prompt);
  }
}

function readSystemRow(row: Row): void {
  const { record, state, emit } = row;
  if (record.subtype === 'init') {
    // A stream has no prompt and no turn ids. Each turn starts with an `init` row.
    state.asked = undefined;
    emit({ type: 'turn.started' }, { grade: 'derived' });
    if (Array.isArray(record.skills))
      emit({ type: 'skills.offered', skills: texts(record.skills).map((name) => ({ name })) });
  } else if (record.subtype === 'stop_hook_summary' || record.subtype === 'turn_duration') {
    emit(completedTurn(row));
  } else if (record.subtype === 'local_command') {
    readLocalOutput(row, text(record.content) ?? '');
  } else if (record.subtype === 'task_notification' && (record.status === 'completed' || record.status === 'failed')) {
    const call_id = text(record.tool_use_id);
    if (call_id) emit({ type: 'tool.completed', status: record.status === 'failed' ? 'failed' : 'ok' }, { call_id });
  }
}

function readResultRow(row: Row): void {
  const { record, streamed, emit } = row;
  if (!streamed) return;
  const cutOff = record.subtype === 'error_max_turns' || record.subtype === 'error_max_budget_usd';
  if (cutOff || record.is_error === true) emit({ type: 'turn.ended', status: cutOff ? 'interrupted' : 'failed' });
  else emit(completedTurn(row));
}

/** A hook may put a worktree anywhere. In Claude Code's own folder, its path already shows the repository. */
function worktreeIn({ worktreePath, originalCwd }: Fields): TranscriptState['worktree'] {
  const [path, repository] = [worktreePath, originalCwd].map((each) => text(each) && resolvePath(each as string));
  return path && repository && !path.includes('/.claude/worktrees/') ? { path, repository } : undefined;
}

/** What a call gave the model. It is read for a command, a subagent or an error, but not for a file tool's success. */
const SHOWN_TO_MODEL = ['"type":"tool_result","content":"', '"}]},"'];

const READ = new Set<unknown>(['user', 'assistant', 'attachment', 'system', 'result']);

export const claudeTranscript: Format<TranscriptState> = {
  name: 'claude-code',
  version: 4,
  agent: 'claude-code',
  channel: 'transcript',
  capabilities: {
    stages: STAGES,
    exit_codes: true,
    turn_ends: true,
    process: { shows: PROCESS_FACTS, since: 3 },
    blind_spots: ['A stream from `claude -p` does not show a skill that was typed as a slash command.'],
  },
  begin: () => ({ skillCalls: {}, shellCalls: [] }),
  recognises: (record) =>
    READ.has(record.type) &&
    (typeof record.sessionId === 'string' ||
      (typeof record.session_id === 'string' && typeof record.uuid === 'string')),
  skips: (lineStart) => SKIPPED.test(lineStart),
  // The structured result repeats the whole of a command's output, of a file that was read or edited, or of a search.
  unread: [
    ['"toolUseResult":{"stdout":"', '","stderr":"'],
    ['"toolUseResult":{"type":"text","file":{"filePath":"', '","numLines":', ...SHOWN_TO_MODEL],
    ['"originalFile":"', '","structuredPatch":', ...SHOWN_TO_MODEL],
    ['"filenames":[],"content":"', '","numLines":', ...SHOWN_TO_MODEL],
  ],

  read(record, context) {
    if (record.type === 'worktree-state') {
      context.state.worktree = worktreeIn(fields(record.worktreeSession));
      return;
    }
    if (!READ.has(record.type)) {
      if (!IGNORED.includes(record.type as string)) context.unknown(record.type);
      return;
    }
    const row = rowOf(record, context);
    if (!row) return;
    const { state, thread } = row;
    if (state.worktree) {
      // With no project, the event's paths decide whether the session is of an excluded one.
      const more = { key: `${state.session}/${state.worktree.path}`, project: undefined };
      row.emit({ type: 'session.started', worktree: state.worktree }, more);
      state.worktree = undefined;
    }
    const isMessage = record.type === 'user' || record.type === 'assistant';
    const opensThread = isMessage && thread !== undefined && thread !== state.thread;
    if (opensThread) {
      state.thread = thread;
      row.emit(
        { type: 'thread.started', parent_turn_id: text(record.promptId) },
        { key: `${state.session}/${thread}` },
      );
    }
    if (record.type === 'user') readUserRow(row, opensThread);
    else if (record.type === 'assistant') readAssistantRow(row);
    else if (record.type === 'attachment') readAttachment(row, fields(record.attachment));
    else if (record.type === 'system') readSystemRow(row);
    else readResultRow(row);
  },
};
