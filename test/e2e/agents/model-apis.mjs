// How a scripted step looks on the wire. Each function gives the reply's id, its token counts and its stream events.
import { randomBytes } from 'node:crypto';

const newId = (prefix) => `${prefix}_${randomBytes(6).toString('hex')}`;
const CACHE_READ = 900;
const CACHE_WRITE = 150;
const STOP_REASONS = { refusal: 'refusal', limit: 'max_tokens' };
const INCOMPLETE_REASONS = { refusal: 'content_filter', limit: 'max_output_tokens' };

// The counts differ by request, so a request that is missed or counted twice shows in a total.
const tokensOf = (number) => ({ input: 1200 + 37 * number, output: 30 + 7 * number });

export function messagesReply({ say, calls = [], tokens: given, stopsOn }, number, { model }) {
  const id = newId('msg');
  const tokens = { ...tokensOf(number), ...given };
  const usage = {
    input_tokens: tokens.input - CACHE_READ - CACHE_WRITE,
    cache_creation_input_tokens: CACHE_WRITE,
    cache_read_input_tokens: CACHE_READ,
    output_tokens: tokens.output,
  };
  const content = calls.map(({ id = newId('toolu'), name, input }) => ({ type: 'tool_use', id, name, input }));
  if (say) content.unshift({ type: 'text', text: say });
  const stop = {
    stop_reason: STOP_REASONS[stopsOn] ?? (calls.length > 0 ? 'tool_use' : 'end_turn'),
    stop_sequence: null,
  };
  const whole = { id, type: 'message', role: 'assistant', model, content, ...stop, usage };
  const opening = { ...whole, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } };
  const events = [
    { type: 'message_start', message: opening },
    ...content.flatMap(blockEvents),
    { type: 'message_delta', delta: stop, usage: { output_tokens: tokens.output } },
    { type: 'message_stop' },
  ];
  return { id, tokens, events, whole, headers: { 'request-id': newId('req') } };
}

function blockEvents(block, index) {
  const [empty, delta] =
    block.type === 'text'
      ? [{ text: '' }, { type: 'text_delta', text: block.text }]
      : [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }];
  return [
    { type: 'content_block_start', index, content_block: { ...block, ...empty } },
    { type: 'content_block_delta', index, delta },
    { type: 'content_block_stop', index },
  ];
}

export function responsesReply({ say, calls = [], stopsOn }, number) {
  const id = newId('resp');
  const tokens = tokensOf(number);
  const usage = {
    input_tokens: tokens.input,
    input_tokens_details: { cached_tokens: CACHE_READ },
    output_tokens: tokens.output,
    output_tokens_details: { reasoning_tokens: 8 },
    total_tokens: tokens.input + tokens.output,
  };
  const output = calls.map(callItem);
  if (say) {
    const phase = calls.length > 0 ? 'commentary' : 'final_answer';
    const content = [{ type: 'output_text', text: say }];
    output.unshift({ type: 'message', id: newId('msg'), role: 'assistant', phase, content });
  }
  const events = [
    { type: 'response.created', response: { id } },
    ...output.map((item, index) => ({ type: 'response.output_item.done', output_index: index, item })),
    stopsOn
      ? {
          type: 'response.incomplete',
          response: { id, usage, incomplete_details: { reason: INCOMPLETE_REASONS[stopsOn] } },
        }
      : { type: 'response.completed', response: { id, usage } },
  ];
  return { id, tokens, events, whole: { id, output, usage }, headers: { 'x-request-id': newId('req') } };
}

function callItem({ name, namespace, input }) {
  const call = { call_id: newId('call'), name, namespace, status: 'completed' };
  return typeof input === 'string'
    ? { type: 'custom_tool_call', id: newId('ctc'), ...call, input }
    : { type: 'function_call', id: newId('fc'), ...call, arguments: JSON.stringify(input) };
}

export function completionsReply({ say, calls = [] }, number, { model }) {
  const id = newId('chatcmpl');
  const tokens = tokensOf(number);
  const usage = {
    prompt_tokens: tokens.input,
    prompt_tokens_details: { cached_tokens: CACHE_READ },
    completion_tokens: tokens.output,
    total_tokens: tokens.input + tokens.output,
  };
  const tool_calls = calls.map(({ id = newId('call'), name, input }, index) => ({
    index,
    id,
    type: 'function',
    function: { name, arguments: JSON.stringify(input) },
  }));
  const message = { role: 'assistant', content: say ?? null, ...(calls.length > 0 && { tool_calls }) };
  const finish_reason = calls.length > 0 ? 'tool_calls' : 'stop';
  const reply = (object, choice, more) => ({
    id,
    object,
    created: 1,
    model,
    choices: [{ index: 0, ...choice }],
    ...more,
  });
  const events = [
    reply('chat.completion.chunk', { delta: message, finish_reason: null }),
    reply('chat.completion.chunk', { delta: {}, finish_reason }, { usage }),
    '[DONE]',
  ];
  return { id, tokens, events, whole: reply('chat.completion', { message, finish_reason }, { usage }) };
}

/** Gemini counts thoughts apart from the rest of the output. */
export function geminiReply({ say, calls = [] }, number) {
  const id = newId('resp');
  const tokens = tokensOf(number);
  const usageMetadata = {
    promptTokenCount: tokens.input,
    cachedContentTokenCount: CACHE_READ,
    candidatesTokenCount: tokens.output - 8,
    thoughtsTokenCount: 8,
    totalTokenCount: tokens.input + tokens.output,
  };
  const parts = calls.map(({ id, name, input }) => ({ functionCall: { id, name, args: input } }));
  if (say) parts.unshift({ text: say });
  const whole = {
    candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }],
    usageMetadata,
    responseId: id,
  };
  return { id, tokens, events: [whole], whole };
}
