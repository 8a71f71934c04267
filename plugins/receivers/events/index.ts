// The receiver of the events API.
import { z } from 'zod';
import { fields } from '../../../core/util/json.js';
import { excessOf, parseJson } from '../../../core/util/json-limits.js';
import {
  type HttpRequest,
  type HttpResponse,
  MAX_RECORDS,
  TOO_MANY,
  errorResponse,
} from '../../../core/plugin/http.js';
import { definePlugin } from '../../../core/plugin/plugin.js';
import type { Feed, Intake } from '../../../core/plugin/receiver.js';
import { submit } from '../../../core/plugin/submit.js';
import { envelopeSchema } from '../../adapters/events/envelope.js';
import { envelopeFormat } from '../../adapters/events/format.js';

const PATH = '/api/events';

async function receive({ contentType, body }: HttpRequest, intake: Intake, time: number): Promise<HttpResponse> {
  if (contentType !== 'application/json') return errorResponse(415, 'Send Content-Type: application/json.');
  if (!intake.adapters.some(({ formats }) => formats.includes(envelopeFormat))) {
    return errorResponse(404, 'No pipeline has both the events receiver and the events adapter.');
  }
  const text = new TextDecoder().decode(body);
  const excess = excessOf(text);
  if (excess) return errorResponse(413, `The body is ${excess}.`);
  const sent = parseJson(text);
  if (sent === undefined) return errorResponse(400, 'The body is not valid JSON.');
  const batch = fields(sent).events ?? sent;
  const records: unknown[] = Array.isArray(batch) ? batch : [sent];
  if (records.length > MAX_RECORDS) return errorResponse(413, TOO_MANY);

  const rejected: { index: number; event_id: unknown; error: string }[] = [];
  const push = (feed: Feed): void =>
    records.forEach((record, index) => {
      const error = feed.push(record, { position: index, time, time_source: 'received' });
      if (error !== undefined) rejected.push({ index, event_id: fields(record).event_id ?? null, error });
    });
  const [new_events] = await submit(intake, `POST ${PATH}`, [{ format: envelopeFormat, push }]);
  const accepted = records.length - rejected.length;
  const result = { accepted, new_events, rejected };
  if (accepted > 0 || rejected.length === 0) return { status: 200, body: result };
  return {
    status: 400,
    body: { ...errorResponse(400, `No event was accepted. ${rejected[0]?.error}`).body, ...result },
  };
}

export const eventsReceiver = definePlugin({
  kind: 'receiver',
  type: 'events',
  description: `Takes one event or a batch at POST ${PATH}, from any producer.`,
  config: z.strictObject({}),
  create: (_, { clock }) => ({
    routes: [
      { method: 'post', path: PATH, handle: (request, intake) => receive(request, intake, clock()) },
      {
        method: 'get',
        path: `${PATH}/schema`,
        handle: () => Promise.resolve({ status: 200, body: z.toJSONSchema(envelopeSchema, { io: 'input' }) }),
      },
    ],
  }),
});
