// A Chat Completions endpoint on loopback.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const suggestion = (evidence, more = {}) => ({
  message: 'The input may be malformed.',
  next_step: 'Run it by hand.',
  evidence,
  missing: ['the output'],
  ...more,
});

export const completion = (content) => ({
  body: JSON.stringify({ object: 'chat.completion', choices: [{ index: 0, message: { role: 'assistant', content } }] }),
});

export const inferring = (...inferences) => completion(JSON.stringify({ inferences }));

/** `reply` is given the brief and the request. It gives `{status, headers, body}`, or nothing to leave the call hanging. */
export async function mockModel() {
  const mock = {
    endpoint: '',
    requests: [] as ReturnType<typeof JSON.parse>[],
    reply: (brief, _request): unknown => inferring(suggestion([brief.run.id])),
    close: () => server.close().closeAllConnections(),
  };
  const server = createServer(async (incoming, response) => {
    const request = { url: incoming.url, headers: incoming.headers, body: JSON.parse(await text(incoming)) };
    mock.requests.push(request);
    const { content } = request.body.messages.at(-1);
    const reply: ReturnType<typeof JSON.parse> = await mock.reply(
      content.startsWith('{') ? JSON.parse(content) : content,
      request,
    );
    if (reply) response.writeHead(reply.status ?? 200, reply.headers).end(reply.body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(mock.close);
  mock.endpoint = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  return mock;
}
