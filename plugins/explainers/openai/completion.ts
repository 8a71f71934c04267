// Sends one Chat Completions request. No error quotes the endpoint's reply, which may echo the key.
import type { ModelReply } from '../../../core/plugin/headless.js';
import { codeOf } from '../../../core/util/errors.js';
import { embedded, fields, list, text } from '../../../core/util/json.js';
import type { OpenAiOptions } from './index.js';

const MAX_REPLY_BYTES = 2 ** 20;

const ADVICE: Record<number, string> = {
  401: 'check api_key',
  403: 'check api_key',
  404: 'check endpoint and model',
  429: 'it is busy or out of quota',
};

async function bodyOf(response: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > MAX_REPLY_BYTES) return '';
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks)).trim();
}

function replyOf(body: string): ModelReply {
  const choice = fields(list(embedded(body).choices)[0]);
  const { content, refusal } = fields(choice.message);
  if (text(refusal) || choice.finish_reason === 'content_filter') return { failure: 'refused' };
  return choice.finish_reason === 'length' ? { failure: 'cut_off' } : { text: text(content) ?? '' };
}

/** Rejects if the endpoint cannot be reached, or answers with an error. */
export async function complete(
  { messages, response_format }: { messages: { role: string; content: string }[]; response_format?: object },
  options: OpenAiOptions,
  signal: AbortSignal,
): Promise<ModelReply> {
  const url = new URL(options.endpoint);
  url.pathname = url.pathname.replace(/(\/chat\/completions)?\/*$/, '/chat/completions');
  const late = AbortSignal.timeout(options.timeout_ms);
  const key = options.api_key ? { authorization: `Bearer ${options.api_key.trim()}` } : undefined;
  const post = async (more: object): Promise<{ status: number; body: string }> => {
    try {
      const response = await fetch(url, {
        method: 'POST',
        headers: { 'content-type': 'application/json', ...key, ...options.headers },
        body: JSON.stringify({ model: options.model, messages, ...more }),
        // The request goes to the configured address and to no other.
        redirect: 'manual',
        signal: AbortSignal.any([signal, late]),
      });
      return { status: response.status, body: await bodyOf(response) };
    } catch (error) {
      if (late.aborted) throw new Error(`${url.origin} did not answer within ${options.timeout_ms / 1000} s`);
      throw new Error(`${url.origin} could not be reached (${codeOf((error as Error).cause) ?? 'check the options'})`);
    }
  };
  let reply = await post({ response_format });
  // Not every compatible server has structured output.
  if (response_format && (reply.status === 400 || reply.status === 422)) reply = await post({});
  if (reply.status === 200) return replyOf(reply.body);
  throw new Error([`${url.origin} answered ${reply.status}`, ADVICE[reply.status]].filter(Boolean).join(': '));
}
