// One piece of work as each channel reports it: a review by a subagent, a question, a to-do list, piped tests, a call
// that the user refuses, and a last message that asks something. A channel leaves out what its agent does not send.
import { envelope } from './service.js';

/** It stands in every field of free text, and must be stored nowhere. */
export const PROSE = 'zqprose';

const REVIEW = { subagent_type: 'code-reviewer', description: `Security review ${PROSE}`, prompt: `Read ${PROSE}.` };
const SPAWN = { agent_type: 'code-reviewer', task_name: `security_review_${PROSE}`, message: `Read ${PROSE}.` };
const QUESTIONS = { questions: [{ question: `Which ${PROSE}?`, options: [{ label: PROSE }] }] };
const TODOS = [{ content: PROSE, step: PROSE, status: 'completed' }];
const TESTS = 'mise run test 2>&1 | tail -5';
const OUTPUT = `FAILED ${PROSE}\n=== 1 failed, 7 passed in 0.12s ===`;
const PUSH = 'git push';
const ASKS = `I read ${PROSE}.\n\nWhich ${PROSE} do you want?`;
const CLAUDE_REFUSAL = `The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n${PROSE}`;

type Call = [tool: string, input: Record<string, unknown>, output: string];

export const CLAUDE_CALLS: Call[] = [
  ['Agent', REVIEW, PROSE],
  ['AskUserQuestion', QUESTIONS, `The user answered: ${PROSE}`],
  ['TodoWrite', { todos: TODOS }, PROSE],
  ['Bash', { command: TESTS, description: PROSE }, OUTPUT],
];
export const CLAUDE_REFUSED: Call = ['Bash', { command: PUSH }, CLAUDE_REFUSAL];

const CODEX_CALLS: Call[] = [
  ['spawn_agent', SPAWN, PROSE],
  ['request_user_input', QUESTIONS, PROSE],
  ['update_plan', { explanation: PROSE, plan: TODOS }, PROSE],
  ['exec_command', { cmd: TESTS }, `Wall time: 0.1 seconds\nProcess exited with code 0\nOutput:\n${OUTPUT}`],
];

const OPENCODE_CALLS: Call[] = [
  ['task', REVIEW, PROSE],
  ['question', QUESTIONS, PROSE],
  ['todowrite', { todos: TODOS }, PROSE],
  ['bash', { command: TESTS, description: PROSE }, OUTPUT],
];

const GEMINI_CALLS: Call[] = [
  ['invoke_agent', { agent_name: 'code-reviewer', prompt: REVIEW.description }, PROSE],
  ['ask_user', QUESTIONS, PROSE],
  ['write_todos', { todos: TODOS }, PROSE],
  ['run_shell_command', { command: TESTS, description: PROSE }, `Output: ${OUTPUT}\nProcess Group PGID: 7`],
];

const COPILOT_CALLS: Call[] = [
  ['task', { ...REVIEW, agent_type: 'code-reviewer' }, PROSE],
  ['ask_user', { question: PROSE }, PROSE],
  ['sql', { query: `UPDATE todos SET status = 'done' WHERE id = '${PROSE}'` }, PROSE],
  ['bash', { command: TESTS, description: PROSE }, `${OUTPUT}\n<shellId: 0 completed with exit code 0>`],
];

const PI_CALLS: Call[] = [
  ['subagent', { agent: 'code-reviewer', task: REVIEW.description }, PROSE],
  ['questionnaire', QUESTIONS, PROSE],
  ['todo', { action: 'toggle', id: 1 }, PROSE],
  ['bash', { command: TESTS }, OUTPUT],
];

const hook = (hook_event_name, more) => ({ session_id: 's', cwd: '/p', hook_event_name, ...more });
const stop = hook('Stop', { last_assistant_message: ASKS });

const hookedCalls = (calls: Call[], response) =>
  calls.flatMap(([tool_name, tool_input, output], at) => {
    const call = { tool_name, tool_input, tool_use_id: `c${at}` };
    return [hook('PreToolUse', call), hook('PostToolUse', { ...call, tool_response: response(output) })];
  });

function claudeRows(row) {
  const calls = [...CLAUDE_CALLS, CLAUDE_REFUSED].flatMap(([name, input, content], at) => [
    row('assistant', `a${at}`, [{ type: 'tool_use', id: `c${at}`, name, input }]),
    row('user', `u${at}`, [{ type: 'tool_result', tool_use_id: `c${at}`, content, is_error: input.command === PUSH }]),
  ]);
  return [...calls, row('assistant', 'last', [{ type: 'text', text: ASKS }])];
}

const log = (session) => (name, more) => ({
  signal: 'log',
  attributes: { [session]: 's', 'event.name': name, ...more },
});
const [claudeLog, codexLog] = [log('session.id'), log('conversation.id')];
const rolled = (type, payload) => ({ timestamp: '2026-01-01T00:00:00Z', type, payload });

const opencodeParts = [
  ...OPENCODE_CALLS.map(([tool, input, output]) => ({
    tool,
    state: { status: 'completed', input, output, title: PROSE, metadata: { exit: 0 } },
  })),
  {
    tool: 'bash',
    state: {
      status: 'error',
      input: { command: PUSH },
      error: `The user rejected permission to use this specific tool call with the following feedback: ${PROSE}`,
    },
  },
].map((part, at) => ({ type: 'tool', sessionID: 's', messageID: 'm1', callID: `c${at}`, ...part }));
const opencodeInfo = {
  id: 'm1',
  sessionID: 's',
  role: 'assistant',
  finish: 'stop',
  time: { created: 1, completed: 2 },
};
const bus = (type, properties, more = {}) => ({ hook: 'event', input: { event: { type, properties } }, ...more });
const span = (name, more) => ({ name, resource: {}, status: 'ok', attributes: { 'session.id': 's', ...more } });

const heddleCall = (tool, input, result) =>
  ['tool.calling', 'tool.completed'].map((type) => ({ type, call: { id: `c${tool}`, tool, input }, result }));

const geminiCall = (name, args, status, response) => ({
  id: name,
  name,
  args,
  status,
  result: [{ functionResponse: { response } }],
});
const copilotRow = (type, data) => ({ type, data });
const piMessages = [
  ...PI_CALLS.flatMap(([name, input, output], at) => [
    { role: 'assistant', timestamp: at, content: [{ type: 'toolCall', id: 'c', name, arguments: input }] },
    { role: 'toolResult', timestamp: at, toolCallId: 'c', content: [{ text: output }] },
  ]),
  { role: 'assistant', stopReason: 'stop', content: [{ text: ASKS }] },
];

/** By the format's name, unless `format` gives it. */
export const CHANNELS: Record<string, { format?: string; records: object[] }> = {
  'claude-code': {
    records: claudeRows((type, uuid, content) => ({ type, uuid, sessionId: 's', cwd: '/p', message: { content } })),
  },
  'claude-code stream': {
    format: 'claude-code',
    records: [
      { type: 'system', subtype: 'init', uuid: 'init', session_id: 's', cwd: '/p' },
      ...claudeRows((type, uuid, content) => ({ type, uuid, session_id: 's', message: { content } })),
      { type: 'result', subtype: 'success', uuid: 'end', session_id: 's', result: ASKS },
    ],
  },
  'claude-code-hooks': {
    records: [
      ...hookedCalls(CLAUDE_CALLS, (stdout) => ({ stdout })),
      hook('PostToolBatch', {
        tool_calls: [
          { tool_name: 'Bash', tool_input: { command: PUSH }, tool_use_id: 'no', tool_response: CLAUDE_REFUSAL },
        ],
      }),
      stop,
    ],
  },
  'claude-code-otel': {
    records: [
      ...CLAUDE_CALLS.map(([tool_name, input], at) =>
        claudeLog('tool_result', {
          tool_name,
          tool_use_id: `c${at}`,
          tool_input: JSON.stringify(input),
          success: true,
        }),
      ),
      claudeLog('tool_decision', { tool_name: 'Bash', tool_use_id: 'no', decision: 'reject', source: 'user_reject' }),
    ],
  },
  codex: {
    records: [
      rolled('session_meta', { id: 's', cwd: '/p' }),
      rolled('event_msg', { type: 'task_started', turn_id: 't' }),
      ...[...CODEX_CALLS, ['exec_command', { cmd: PUSH }, 'exec command rejected by user']].flatMap(
        ([name, input, output], at) => [
          rolled('response_item', { type: 'function_call', call_id: `c${at}`, name, arguments: JSON.stringify(input) }),
          rolled('response_item', { type: 'function_call_output', call_id: `c${at}`, output }),
        ],
      ),
      rolled('event_msg', { type: 'task_complete', turn_id: 't', last_agent_message: ASKS }),
    ],
  },
  'codex-hooks': {
    records: [
      ...hookedCalls(
        [
          ['collaborationspawn_agent', SPAWN, PROSE],
          ['Bash', { command: TESTS }, OUTPUT],
        ],
        String,
      ),
      stop,
    ],
  },
  'codex-otel': {
    records: [
      ...CODEX_CALLS.map(([tool_name, input, output], at) =>
        codexLog('codex.tool_result', { tool_name, call_id: `c${at}`, arguments: JSON.stringify(input), output }),
      ),
      codexLog('codex.tool_decision', { call_id: 'no', decision: 'denied', source: 'User' }),
    ],
  },
  opencode: {
    records: [{ session: { id: 's' }, info: opencodeInfo, parts: [...opencodeParts, { type: 'text', text: ASKS }] }],
  },
  'opencode-hooks': {
    records: [
      ...opencodeParts.map((part) => bus('message.part.updated', { part })),
      bus('message.updated', { info: opencodeInfo }, { answer: ASKS }),
    ],
  },
  "opencode-hooks, from another plugin's log": {
    format: 'opencode-hooks',
    records: [
      ...[...opencodeParts, { type: 'text', messageID: 'm1', text: ASKS }].map((part) =>
        bus('message.part.updated', { part }),
      ),
      bus('message.updated', { info: opencodeInfo }),
    ],
  },
  'opencode-otel': {
    records: OPENCODE_CALLS.flatMap(([tool, input, output], at) => [
      span('Tool.execute', { 'tool.name': tool, 'tool.call_id': `c${at}`, 'message.id': 'm1' }),
      span('ai.toolCall', {
        'ai.toolCall.name': tool,
        'ai.toolCall.id': `c${at}`,
        'ai.toolCall.args': JSON.stringify(input),
        'ai.toolCall.result': JSON.stringify({ output, metadata: { exit: 0 } }),
      }),
    ]),
  },
  'heddle-trace': {
    records: [
      ...heddleCall('update_plan', { explanation: PROSE, plan: TODOS }, { ok: true }),
      ...heddleCall('run_shell_inspect', { command: TESTS }, { ok: true, output: { exitCode: 0, stdout: OUTPUT } }),
      ...heddleCall(
        'run_shell_mutate',
        { command: PUSH },
        { ok: false, error: `Approval denied for run_shell_mutate: Denied by user ${PROSE}` },
      ),
      { type: 'run.finished', outcome: 'done', summary: ASKS },
    ].map((event) => ({ session_id: 's', trace: 't', project: '/p', event })),
  },
  'gemini-cli': {
    records: [
      { sessionId: 's', projectHash: '' },
      {
        id: 'a',
        type: 'gemini',
        toolCalls: GEMINI_CALLS.map(([name, args, output]) => geminiCall(name, args, 'success', { output })),
      },
      {
        id: 'b',
        type: 'gemini',
        toolCalls: [
          geminiCall('run_shell_command', { command: PUSH }, 'cancelled', {
            error: '[Operation Cancelled] Reason: User denied execution.',
          }),
        ],
      },
      { id: 'c', type: 'gemini', model: 'm', content: ASKS },
    ],
  },
  'gemini-cli-hooks': {
    records: [
      ...GEMINI_CALLS.map(([tool_name, tool_input, llmContent]) =>
        hook('AfterTool', { tool_name, tool_input, tool_response: { llmContent } }),
      ),
      hook('AfterAgent', { prompt_response: ASKS }),
    ],
  },
  'gemini-cli-otel': {
    records: [
      ...GEMINI_CALLS.map(([function_name, input]) =>
        claudeLog('gemini_cli.tool_call', { function_name, function_args: JSON.stringify(input), success: true }),
      ),
      claudeLog('gemini_cli.tool_call', { function_name: 'write_file', decision: 'reject' }),
    ],
  },
  'copilot-cli': {
    records: [
      copilotRow('session.start', { sessionId: 's' }),
      ...COPILOT_CALLS.flatMap(([toolName, input, content], at) => [
        copilotRow('tool.execution_start', { toolCallId: `c${at}`, toolName, arguments: input }),
        copilotRow('tool.execution_complete', { toolCallId: `c${at}`, success: true, result: { content } }),
      ]),
      copilotRow('tool.execution_start', { toolCallId: 'no', toolName: 'bash', arguments: { command: PUSH } }),
      copilotRow('permission.completed', {
        toolCallId: 'no',
        result: { kind: 'denied-interactively-by-user', feedback: PROSE },
      }),
      copilotRow('tool.execution_complete', { toolCallId: 'no', success: false, error: { message: PROSE } }),
      copilotRow('assistant.message', { content: ASKS, toolRequests: [] }),
    ],
  },
  'copilot-cli-hooks': {
    records: COPILOT_CALLS.map(([tool_name, tool_input, text_result_for_llm]) =>
      hook('PostToolUse', { tool_name, tool_input, tool_result: { text_result_for_llm } }),
    ),
  },
  'copilot-cli-otel': {
    records: COPILOT_CALLS.map(([tool, input]) => ({
      signal: 'span',
      span_id: tool,
      attributes: {
        'gen_ai.operation.name': 'execute_tool',
        'gen_ai.conversation.id': 's',
        'gen_ai.tool.name': tool,
        'gen_ai.tool.call.arguments': JSON.stringify(input),
      },
    })),
  },
  pi: {
    records: [{ type: 'session', id: 's', cwd: '/p' }, ...piMessages.map((message) => ({ type: 'message', message }))],
  },
  'pi-hooks': { records: piMessages.map((message) => ({ hook: 'message_end', session_id: 's', event: { message } })) },
  'qoder-hooks': { records: [...hookedCalls(CLAUDE_CALLS, (stdout) => ({ stdout, exitCode: 0 })), stop] },
  events: {
    records: [
      ...[
        { tool: 'delegate', subagent: { type: 'code-reviewer', description: REVIEW.description } },
        { tool: 'ask', question: true },
        { tool: 'plan', todo: 'completed' },
        { command: TESTS, output: OUTPUT },
        { command: PUSH, refused: true },
      ].map((payload) => envelope('tool.completed', { payload })),
      envelope('turn.completed', { payload: { message: ASKS } }),
    ],
  },
};

/** Each process fact that some of these facts hold, as a short text. */
export function processFactsIn(facts): string[] {
  const found = facts.flatMap(({ type, subagent, question, todo, steps, summaries, refused }) => [
    subagent && `subagent ${subagent.type} ${subagent.role} ${subagent.focus}`,
    question && (type === 'turn.ended' ? 'closing question' : 'question tool'),
    todo && `todo ${todo}`,
    ...(steps ?? []).map(({ purpose }) => purpose && `purpose ${purpose}`),
    ...(summaries ?? []).map(({ purpose, passed }) => `summary ${purpose} ${passed ? 'passed' : 'failed'}`),
    refused && 'refused',
  ]);
  return [...new Set<string>(found.filter(Boolean))].sort();
}

export const FACTS = {
  subagents: 'subagent code-reviewer review security',
  question_tools: 'question tool',
  closing_questions: 'closing question',
  todos: 'todo completed',
  command_purposes: 'purpose test',
  summaries: 'summary test failed',
  refusals: 'refused',
};

export const allFactsBut = (...missing: string[]): string[] =>
  Object.entries(FACTS)
    .flatMap(([name, fact]) => (missing.includes(name) ? [] : fact))
    .sort();
