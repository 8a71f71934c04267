// Answers one OTLP request, once its records are stored.
import { type Fields, isFields } from '../../../core/util/json.js';
import { excessOf } from '../../../core/util/json-limits.js';
import { type HttpRequest, type HttpResponse, MAX_RECORDS, TOO_MANY } from '../../../core/plugin/http.js';
import type { Intake } from '../../../core/plugin/receiver.js';
import { liveTelemetryFormat } from '../../adapters/traces/profile-format.js';
import { parseExact } from './exact-json.js';
import { NESTING, type Signal, countRecords, recordsOf } from './records.js';
import { JSON_TYPE, PROTOBUF, refusal, success } from './replies.js';
import { RecordRouter } from './route-records.js';

const WORDS = {
  span: { uri: 'otlp:/v1/traces', field: 'rejectedSpans', request: 'ExportTraceServiceRequest' },
  log: { uri: 'otlp:/v1/logs', field: 'rejectedLogRecords', request: 'ExportLogsServiceRequest' },
};

/** A text is the limit that the body is past. */
async function decode(signal: Signal, { contentType, body }: HttpRequest): Promise<Fields | string | undefined> {
  if (contentType === PROTOBUF) return (await import('./protobuf.js')).decodeRequest(signal, body);
  const text = new TextDecoder().decode(body);
  const excess = excessOf(text);
  if (excess) return excess;
  const request = body.length === 0 ? {} : parseExact(text);
  const [names] = NESTING[signal];
  return isFields(request) && names.every((name) => Array.isArray(request[name] ?? [])) ? request : undefined;
}

/** Without a signal, the request is accepted and dropped. */
export async function handle(
  signal: Signal | undefined,
  http: HttpRequest,
  intake: Intake,
  time: number,
): Promise<HttpResponse> {
  const { contentType } = http;
  if (contentType !== PROTOBUF && contentType !== JSON_TYPE)
    return refusal(415, `Send ${PROTOBUF} or ${JSON_TYPE}.`, contentType);
  if (!signal) return success(contentType);
  const words = WORDS[signal];
  const request = await decode(signal, http);
  if (!request) return refusal(400, `The body is not an ${words.request} in ${contentType}.`, contentType);
  if (typeof request === 'string') return refusal(413, `The body is ${request}.`, contentType);
  if (countRecords(request, signal) > MAX_RECORDS) return refusal(413, TOO_MANY, contentType);

  const router = new RecordRouter(intake, words.uri, liveTelemetryFormat());
  const rejections = [...recordsOf(request, [signal])].flatMap((record, position) => {
    const reason = router.push(record, { position, time, time_source: 'received' });
    return reason === undefined ? [] : `record ${position + 1}: ${reason}`;
  });
  await router.commit();
  const [message] = rejections;
  return success(contentType, message ? { field: words.field, rejected: rejections.length, message } : undefined);
}
