// The receiver of what workstations forward to a team server.
import { z } from 'zod';
import { fields, list } from '../../../core/util/json.js';
import { type HttpRequest, type HttpResponse, errorResponse } from '../../../core/plugin/http.js';
import { definePlugin } from '../../../core/plugin/plugin.js';
import type { Arrival, Feed, Intake } from '../../../core/plugin/receiver.js';
import { submit } from '../../../core/plugin/submit.js';
import { FORWARD_PATH, FORWARD_VERSION, forwardedFormat } from '../../adapters/forwarded/index.js';
import { parseLine } from '../../../core/files/line-feeder.js';

/** Forwarded events bring their own time and place. */
const UNUSED: Arrival = { position: 0, time: 0, time_source: 'received' };

/** Returns the reasons for what was rejected. An event from a newer release must not take its session with it. */
function pushSession(feed: Feed, session: unknown): string[] {
  const reason = feed.push(session, UNUSED);
  if (reason === undefined) return [];
  const { events, ...rest } = fields(session);
  if (list(events).length === 0) return [reason];
  return [...list(events).map((event) => ({ events: [event] })), rest].flatMap((part) => feed.push(part, UNUSED) ?? []);
}

async function receive({ contentType, body, sender }: HttpRequest, intake: Intake): Promise<HttpResponse> {
  if (contentType !== 'application/json') return errorResponse(415, 'Send Content-Type: application/json.');
  if (!intake.adapters.some(({ formats }) => formats.includes(forwardedFormat)))
    return errorResponse(404, 'No pipeline has both the forward receiver and the forwarded adapter.');
  const { version, parcels: sessions } = fields(parseLine(body));
  if (version !== FORWARD_VERSION || !Array.isArray(sessions))
    return errorResponse(400, `The body is not what version ${FORWARD_VERSION} of the forward exporter sends.`);

  let reasons: string[] = [];
  const push = (feed: Feed): unknown => (reasons = sessions.flatMap((session) => pushSession(feed, session)));
  const [new_events] = await submit(intake, `POST ${FORWARD_PATH}`, [{ format: forwardedFormat, push }]);
  return {
    status: 200,
    body: { sender: sender ?? null, new_events, rejected: reasons.length, reason: reasons[0] ?? null },
  };
}

export const forwardReceiver = definePlugin({
  kind: 'receiver',
  type: 'forward',
  description: `Takes what the forward exporters of workstations send, at POST ${FORWARD_PATH}.`,
  config: z.strictObject({}),
  create: () => ({ routes: [{ method: 'post', path: FORWARD_PATH, handle: receive }] }),
});
