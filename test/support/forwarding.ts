import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { onTestFinished } from 'vitest';
import YAML from 'yaml';
import { defaultConfig } from '../../pipelines/config/locate.js';
import { testConnection } from '../../pipelines/team/test-connection.js';
import { saveConnection } from '../../pipelines/config/connect.js';
import type { Loose } from './otlp-backend.js';

/** Stands in for a team server on loopback. It keeps the parcels that it answered with 200. */
export async function mockServer() {
  const self = { url: '', status: 200, body: '{"new_events":0}', parcels: [] as Loose[], requests: [] as Loose[] };
  const server = http.createServer((request, response) => {
    void buffer(request).then((body) => {
      self.requests.push(request.headers);
      if (self.status === 200) self.parcels.push(...JSON.parse(gunzipSync(body).toString()).parcels);
      response.writeHead(self.status).end(self.body);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  self.url = `http://127.0.0.1:${(server.address() as { port: number }).port}`;
  return self;
}

/** `sri connect`, in this process. */
export async function connect(box, urls, token = 'sri_token', caFile?) {
  const connection = await testConnection([urls].flat(), { tokenFile: box.write('token', token), caFile }, box.host);
  return saveConnection(connection, { host: box.host });
}

export function editConfig(box, edit) {
  const file = `${box.state}/sri.config.yaml`;
  const config = YAML.parse(fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : defaultConfig());
  edit(config, config.pipelines.workstation);
  box.write(file, YAML.stringify(config));
}

/** `sri export`. */
export const forward = async (ask, wish = {}) => (await ask('export', { asked: { patience_ms: 0, ...wish } }))[0];
