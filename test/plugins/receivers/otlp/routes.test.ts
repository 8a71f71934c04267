import protobuf from 'protobufjs';
import { expect, test } from 'vitest';
import { withRuntime } from '../../../support/in-process.js';
import { Sandbox } from '../../../support/sandbox.js';
import { SERIALIZERS, log, span } from './support.js';

const Status = protobuf
  .parse('syntax = "proto3"; message S { int32 code = 1; string message = 2; }')
  .root.lookupType('S');
const bytesOf = ({ body }) => (body instanceof Uint8Array ? body : Buffer.from(JSON.stringify(body)));

test.each(Object.entries(SERIALIZERS))('answers %s as the spec says', (contentType, serializers) =>
  withRuntime(new Sandbox(), async ({ runtime }) => {
    const { routes } = runtime.wiring.receivers.find(({ id }) => id === 'otlp').receiver;
    const post = (path, body, type = contentType) =>
      routes
        .find((route) => route.path === path)
        .handle({ contentType: type, body: Buffer.from(body) }, runtime.openIntake(runtime.wiring.routes));
    const send = async (path, serializer, records) => {
      const response = await post(path, serializer.serializeRequest(records));
      expect(response).toMatchObject({ status: 200, contentType });
      return serializer.deserializeResponse(bytesOf(response)).partialSuccess;
    };

    expect(await send('/v1/traces', serializers.span, [span()])).toBeUndefined();
    expect(await send('/v1/traces', serializers.span, [])).toBeUndefined();
    expect(await send('/v1/logs', serializers.log, [log({ body: 'hello' })])).toBeUndefined();
    const partial = await send('/v1/traces', serializers.span, [span(), span({ id: '0000000000000000' })]);
    expect([Number(partial.rejectedSpans), partial.errorMessage]).toEqual([1, 'record 2: it has no span id']);

    const refused = await post('/v1/traces', '\n\xff{');
    const status = contentType.endsWith('json') ? refused.body : Status.decode(refused.body);
    expect([refused.status, refused.contentType, status.code]).toEqual([400, contentType, 3]);
    expect(status.message).toContain('ExportTraceServiceRequest');
    expect((await post('/v1/metrics', 'anything')).status).toBe(200);
    expect((await post('/v1/logs', '{}', 'text/plain')).status).toBe(415);
  }),
);
