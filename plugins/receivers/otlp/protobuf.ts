// The parts of opentelemetry-proto that sri reads. Field names are those of OTLP's JSON.
import protobuf from 'protobufjs';
import { messageOf } from '../../../core/util/errors.js';
import type { Fields } from '../../../core/util/json.js';
import { MAX_VALUES, TOO_WIDE } from '../../../core/util/json-limits.js';
import { SIGNALS, type Signal, isWellFormed, recordsOf } from './records.js';

const { root } = protobuf.parse(`syntax = "proto3";
  message AnyValue {
    oneof value {
      string stringValue = 1; bool boolValue = 2; int64 intValue = 3; double doubleValue = 4;
      ArrayValue arrayValue = 5; KeyValueList kvlistValue = 6; bytes bytesValue = 7;
    }
  }
  message ArrayValue { repeated AnyValue values = 1; }
  message KeyValueList { repeated KeyValue values = 1; }
  message KeyValue { string key = 1; AnyValue value = 2; }
  message Resource { repeated KeyValue attributes = 1; }
  message Scope { string name = 1; }

  message span { repeated ResourceSpans resourceSpans = 1; }
  message ResourceSpans { Resource resource = 1; repeated ScopeSpans scopeSpans = 2; }
  message ScopeSpans { Scope scope = 1; repeated Span spans = 2; }
  message Span {
    bytes traceId = 1; bytes spanId = 2; bytes parentSpanId = 4; string name = 5;
    fixed64 startTimeUnixNano = 7; fixed64 endTimeUnixNano = 8;
    repeated KeyValue attributes = 9; repeated SpanEvent events = 11; SpanStatus status = 15;
  }
  message SpanEvent { fixed64 timeUnixNano = 1; string name = 2; repeated KeyValue attributes = 3; }
  message SpanStatus { int32 code = 3; }

  message log { repeated ResourceLogs resourceLogs = 1; }
  message ResourceLogs { Resource resource = 1; repeated ScopeLogs scopeLogs = 2; }
  message ScopeLogs { Scope scope = 1; repeated LogRecord logRecords = 2; }
  message LogRecord {
    fixed64 timeUnixNano = 1; AnyValue body = 5; repeated KeyValue attributes = 6;
    bytes traceId = 9; bytes spanId = 10; fixed64 observedTimeUnixNano = 11; string eventName = 12;
  }`);

/** Two bytes make an empty message, which takes a hundred in memory. */
function countingReader(bytes: Uint8Array): protobuf.Reader {
  const reader = protobuf.Reader.create(bytes);
  const tag = reader.tag.bind(reader);
  let values = 0;
  reader.tag = () => {
    if (++values > MAX_VALUES) throw new RangeError(TOO_WIDE);
    return tag();
  };
  return reader;
}

/** An export request in the shape of its JSON, or the limit that it is past, or undefined if the bytes are not one. */
export function decodeRequest(signal: Signal, bytes: Uint8Array): Fields | string | undefined {
  const type = root.lookupType(signal);
  try {
    return type.toObject(type.decode(countingReader(bytes)), { longs: String, bytes: String });
  } catch (error) {
    if (messageOf(error).includes('depth')) return `nested more than ${protobuf.Reader.recursionLimit} levels deep`;
    return messageOf(error) === TOO_WIDE ? TOO_WIDE : undefined;
  }
}

/** A saved request does not say which signal it holds. Read as the other one, its records lack their ids or times. */
export function decodeAnyRequest(bytes: Uint8Array): Fields | string | undefined {
  for (const signal of SIGNALS) {
    const request = decodeRequest(signal, bytes);
    if (typeof request === 'string') return request;
    for (const record of recordsOf(request ?? {})) if (isWellFormed(record)) return request;
  }
  return undefined;
}
