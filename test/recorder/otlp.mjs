// Thins OTLP bodies to the records about prompts, skills, tools, model requests and subagents.
import { release } from 'node:os';
import protobuf from 'protobufjs';
import { scrubAnywhere } from './scrub.mjs';
import { thinLogRecord } from './thin.mjs';

const ALWAYS =
  /^(codex\.)?(user_prompt|skill_\w+|tool_result|api_error|subagent_\w+|agent_\w+|compaction)$|^gemini_cli\.(user_prompt|api_response|tool_call|agent\.\w+)$/;
const DETAIL = /^(assistant_response|(codex\.)?tool_decision|codex\.conversation_starts)$/;
const SPANS =
  /^(invoke_agent|chat |execute_tool |claude_code\.|session_task\.turn$|unified_exec\.exec_command$|code_mode\.broker\.invoke_tool$)/;

/** Attributes that hold a vendor's prompt, or a copy of the whole conversation. */
const BULK =
  /^(gen_ai\.(system_instructions|(in|out)put\.messages|tool\.(definitions|description))|response_text|github\.copilot\.context\.)/;

const withoutBulk = (record) => ({
  ...record,
  attributes: record.attributes.filter(({ key }) => !BULK.test(key)),
  events: record.events?.filter(({ name }) => !/^github\.copilot\.(hook|session)\./.test(name)),
});

function keepLog(attributes, detailed) {
  const name = attributes['event.name'] ?? '';
  if (ALWAYS.test(name) || name === 'api_request') return true;
  if (name.startsWith('codex.') && 'error.message' in attributes) return true;
  if (name === 'codex.sse_event') return 'input_token_count' in attributes;
  if (name === 'tool_decision' && attributes.decision !== 'accept') return true;
  return detailed && DETAIL.test(name);
}

const attributesOf = (record) =>
  Object.fromEntries(record.attributes.map(({ key, value }) => [key, value?.stringValue]));

function thin(resources, [scopesKey, recordsKey], keep, trim = (record) => record) {
  const thinScope = (scope) => ({ ...scope, [recordsKey]: scope[recordsKey].filter(keep).map(trim) });
  const hasRecords = (scope) => scope[recordsKey].length > 0;
  return resources
    .map((resource) => ({ ...resource, [scopesKey]: resource[scopesKey].map(thinScope).filter(hasRecords) }))
    .filter((resource) => resource[scopesKey].length > 0);
}

// Only the fields that thinning needs are named; the records pass through as the agent's own bytes.
const { root } = protobuf.parse(`syntax = "proto3";
  message Logs { repeated Resource resources = 1; }
  message Resource { bytes resource = 1; repeated Scope scopes = 2; string schema = 3; }
  message Scope { bytes scope = 1; repeated bytes records = 2; string schema = 3; }
  message Record { repeated Attribute attributes = 6; }
  message Attribute { string key = 1; Value value = 2; }
  message Value { string string_value = 1; }`);

function thinProtobuf(body, keep) {
  const [Logs, Record] = ['Logs', 'Record'].map((name) => root.lookupType(name));
  const resources = thin(Logs.decode(body).resources, ['scopes', 'records'], (bytes) => keep(Record.decode(bytes)));
  if (resources.length === 0) return null;
  // A stand-in of the same length keeps the encoding valid.
  const bytes = Buffer.from(Logs.encode({ resources }).finish()).toString('latin1');
  return Buffer.from(bytes.replaceAll(release(), '6.0.'.padEnd(release().length, '0')), 'latin1');
}

/** The files of a fixture's otlp folder, as [name, content]: the log bodies in arrival order, and one of traces. */
export function otlpFiles(posts, { detailed, agent }) {
  const keep = (record) => keepLog(attributesOf(record), detailed);
  const trim = (record) => (agent === 'gemini-cli' ? withoutBulk(record) : thinLogRecord(record, detailed));
  const json = (value) => `${JSON.stringify(scrubAnywhere(value))}\n`;
  const files = [];
  const resourceSpans = [];
  for (const { signal, type, body } of posts) {
    const name = `logs-${String(files.length + 1).padStart(2, '0')}`;
    if (signal === 'traces') {
      resourceSpans.push(
        ...thin(JSON.parse(body).resourceSpans, ['scopeSpans', 'spans'], (span) => SPANS.test(span.name), withoutBulk),
      );
    } else if (signal === 'metrics') {
      continue;
    } else if (type.includes('json')) {
      const resourceLogs = thin(JSON.parse(body).resourceLogs, ['scopeLogs', 'logRecords'], keep, trim);
      if (resourceLogs.length > 0) files.push([`${name}.json`, json({ resourceLogs })]);
    } else {
      const bytes = thinProtobuf(body, keep);
      if (bytes) files.push([`${name}.pb`, bytes]);
    }
  }
  return resourceSpans.length > 0 ? [...files, ['traces.json', json({ resourceSpans })]] : files;
}
