import { expect } from 'vitest';
import { Service } from '../../../../pipelines/service/service.js';
import { ROUTES } from '../../../../ui/api/rest/routes.js';
import { listen } from '../../../../ui/api/server.js';
import { strictValidator } from '../../../support/api-schemas.js';
import { withRuntime } from '../../../support/in-process.js';

const routeOf = (address) =>
  ROUTES.find(({ path }) => new RegExp(`^${path.replace(/:\w+/g, '[^/?]+')}(\\?|$)`).test(address));

/** A client that holds every answer to the OpenAPI document, and to having no field that the document lacks. */
async function clientOf(url) {
  const document = await (await fetch(`${url}/api/openapi.json`, { headers: { connection: 'close' } })).json();
  const ajv = strictValidator(JSON.stringify(document));
  const answered = new Set<string>();
  const call = async (address, sent?) => {
    // Compiling a schema can hold this thread for longer than the server keeps an idle connection.
    const headers = { 'content-type': 'application/json', connection: 'close' };
    const method = sent === undefined ? 'GET' : 'POST';
    const response = await fetch(url + address, { method, headers, body: JSON.stringify(sent) });
    const body = await response.json();
    const route = routeOf(address);
    if (route) {
      const path = route.path.replace(/:(\w+)/g, '{$1}').replaceAll('/', '~1');
      const schema = `${route.method}/responses/${response.ok ? 200 : 'default'}/content/application~1json/schema`;
      const validate = ajv.getSchema(`api#/paths/${encodeURI(path)}/${schema}`)!;
      expect(validate(body) || validate.errors, address).toBe(true);
      if (response.ok) answered.add(route.name);
    }
    return { status: response.status, headers: response.headers, body };
  };
  const get = async (address, sent?) => {
    const { status, body } = await call(address, sent);
    expect(status === 200 || body, address).toBe(true);
    return body;
  };
  return { url, document, answered, call, get };
}

/** Runs `work` on the real service in this process, once its first scan has ended. */
export const withApi = (box, work) =>
  withRuntime(box, async (opened) => {
    const service = new Service(opened.runtime);
    const http = await listen(service, { placement: { port: 0 }, state: box.state, isReady: () => true });
    try {
      await service.start();
      await service.firstScan;
      return await work({ ...opened, service, ...(await clientOf(http.url)) });
    } finally {
      await Promise.all([http.close(), service.stop()]);
    }
  });

/** Opens an event stream. `heard` fills as messages come. */
export async function hear(address, headers = {}) {
  const leaving = new AbortController();
  const response = await fetch(address, { headers, signal: leaving.signal });
  const heard: Record<string, string>[] = [];
  const ended = (async () => {
    let rest = '';
    for await (const chunk of response.body!.pipeThrough(new TextDecoderStream())) {
      const messages = (rest + chunk).split('\n\n');
      rest = messages.pop()!;
      for (const message of messages)
        heard.push(Object.fromEntries(message.split('\n').map((line) => line.split(/: (.*)/s, 2))));
    }
  })().catch(() => {});
  const all = (event) => heard.filter((each) => each.event === event).map(({ data }) => JSON.parse(data));
  return { heard, all, ended, leave: () => leaving.abort() };
}
