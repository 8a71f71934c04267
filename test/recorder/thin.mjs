// Keeps the fixtures small. A `detailed` scenario keeps an example of everything; the others lose what says nothing
// about a skill and is much the same in every session.
import { kindsOf } from './scrub.mjs';

const words = (text) => new Set(text.split(/\s+/));
const CLAUDE_ROWS = words(`atis-latch tools-used last-prompt call-started environment model date session_context
  deferred_tools_delta agent_listing_delta remote_session_change prompt_snapshot silent_turn_reminder`);
const CODEX_ROWS = words('additional_tools token_count thread_settings_applied');
const FIELDS = words(`rendered digests server_tool_use cache_creation output_tokens_details iterations inference_geo
  fallback_credit service_tier toolInputStreamMs promptCacheRequested perTurnEffort requestRef turn_token_usage
  thread_token_usage metadata content_item_metadata permission_profile file_system_sandbox_policy`);

const withoutFields = (row) => JSON.parse(JSON.stringify(row, (key, value) => (FIELDS.has(key) ? undefined : value)));

/** A row whose parent is dropped hangs from the next one up, so the chain stays whole. */
export function thinClaude(rows, detailed) {
  const isRequest = (row) => row.type.startsWith('api-request');
  if (detailed) return rows.filter((row) => !isRequest(row) || rows.find(({ type }) => type === row.type) === row);
  const parents = new Map();
  return rows.flatMap((row) => {
    const parentUuid = parents.has(row.parentUuid) ? parents.get(row.parentUuid) : row.parentUuid;
    if (!isRequest(row) && !CLAUDE_ROWS.has(row.attachment?.type ?? row.type))
      return withoutFields({ ...row, parentUuid });
    if (row.uuid) parents.set(row.uuid, parentUuid);
    return [];
  });
}

/** A dropped row leaves a gap in the ordinals. */
export function thinCodex(rows, detailed) {
  if (detailed) return rows;
  const isPreamble = (item) => item.role === 'developer' && /^(model|multi_agent)\./.test(kindsOf(item)[0]);
  const skillsOnly = ({ state, ...rest }) => ({ ...rest, state: { host_skills: state.host_skills } });
  return rows
    .filter(({ payload }) => !isPreamble(payload) && !CODEX_ROWS.has(payload.type))
    .map((row) => withoutFields(row.type === 'world_state' ? { ...row, payload: skillsOnly(row.payload) } : row));
}

export function thinHooks(payloads, detailed) {
  return payloads.filter(
    (hook) => detailed || hook.hook_event_name !== 'PostModelRequest' || hook.status !== 'completed',
  );
}

const ATTRIBUTES =
  words(`user.id terminal.type anthropic.provider anthropic.custom_base_url canonical_model speed effort
  context_window_size cache_creation_5m_tokens cache_creation_1h_tokens cache_ttl cache_outcome cost_usd_micros ttft_ms
  tool_input_size_bytes tool_result_size_bytes slug originator app.version mcp_server mcp_server_origin
  model_reasoning_effort`);

export function thinLogRecord(record, detailed) {
  if (detailed) return record;
  const { droppedAttributesCount: _, attributes, ...rest } = record;
  return { ...rest, attributes: attributes.filter(({ key }) => !ATTRIBUTES.has(key)) };
}

const COPILOT_BULK = /^(hook\.|model\.|assistant\.turn_|skill\.context_delivered)/;

export const thinCopilot = (rows, detailed) =>
  detailed
    ? rows
    : rows
        .filter(({ type }) => !COPILOT_BULK.test(type))
        .map((row) => ({ ...row, data: { ...row.data, toolTelemetry: undefined } }));
