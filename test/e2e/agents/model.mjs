import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { completionsReply, geminiReply, messagesReply, responsesReply } from './model-apis.mjs';

const REPLIES = {
  '/v1/messages': messagesReply,
  '/v1/responses': responsesReply,
  '/v1/chat/completions': completionsReply,
};
const JSON_TYPE = { 'content-type': 'application/json' };

/**
 * A scripted model (Messages, Responses, Chat Completions and Gemini APIs) and an OTLP/HTTP sink on a free loopback port.
 *
 * A step is `{ say, calls: [{ name, input }] }`, `{ status }` for an HTTP error, or a function of the request that
 * gives one, or a promise of one. Requests beyond the script, such as those for a title, get a short answer.
 *
 * @example
 * const model = await startModel();
 * model.play([{ calls: [agent.tools.shell('ls')] }, { say: 'Done.' }], stepsOfSubagents);
 * // After a turn: model.requests is [{ thread, headers, body, id, tokens }], model.otlp is [{ signal, type, body }].
 */
export async function startModel() {
  const requests = [];
  const otlp = [];
  let script = { main: [], subagent: [] };

  async function answer(reply, request, response) {
    const number = requests.push(request);
    const next = script[request.thread]?.shift() ?? { say: 'Noted. CANARY' };
    const step = typeof next === 'function' ? await next(request) : next;
    if (step.status) {
      // Agents retry, so an error lasts until the next script.
      script[request.thread].unshift(step);
      const error = { type: 'invalid_request_error', message: 'The script refuses this request. CANARY' };
      return response.writeHead(step.status, JSON_TYPE).end(JSON.stringify({ type: 'error', error }));
    }
    const { id, tokens, events, whole, headers } = reply(step, number, request.body);
    Object.assign(request, { id, tokens });
    if (!request.streamed) return response.writeHead(200, JSON_TYPE).end(JSON.stringify(whole));
    response.writeHead(200, { 'content-type': 'text/event-stream', ...headers });
    return response.end(events.map(serverSentEvent).join(''));
  }

  const server = createServer(async (request, response) => {
    const bytes = await buffer(request).catch(() => null);
    if (!bytes) return response.destroy();
    const { headers } = request;
    const [path] = request.url.split('?');
    const reply = /generateContent$/i.test(path) ? geminiReply : REPLIES[path];
    if (reply) {
      const body = JSON.parse(bytes);
      const streamed = body.stream || path.includes(':stream');
      return answer(reply, { thread: threadOf(headers, body), headers, body, streamed }, response);
    }
    const signal = /^\/v1\/(logs|traces|metrics)$/.exec(path)?.[1];
    if (!signal) return response.writeHead(404).end();
    const type = headers['content-type'];
    otlp.push({ signal, type, body: bytes });
    return response.writeHead(200, { 'content-type': type }).end(type.includes('json') ? '{}' : '');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    otlp,
    play(main, subagent = []) {
      script = { main: [...main], subagent: [...subagent] };
    },
    unplayed: () => [...script.main, ...script.subagent].filter((step) => !step.status).length,
    close() {
      server.close().closeAllConnections();
    },
  };
}

const serverSentEvent = (event) =>
  `${event.type ? `event: ${event.type}\n` : ''}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`;

function threadOf(headers, body) {
  const finishes = body.tools?.[0]?.functionDeclarations?.some(({ name }) => name === 'complete_task');
  if (finishes || headers['x-interaction-type'] === 'conversation-subagent') return 'subagent';
  if (headers['x-claude-code-agent-id'] || headers['x-openai-subagent'] || headers['x-parent-session-id'])
    return 'subagent';
  // An agent offers no tools when it asks for a title or a summary, or probes a model.
  return (body.messages ?? body.contents) && !body.tools?.length ? 'aside' : 'main';
}
