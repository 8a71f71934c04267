// Puts one question to Codex's model. Codex has no switch for all tools, so each source of them is switched off.
import path from 'node:path';
import type { Headless, Host, ModelReply, ProgramResult } from '../../../core/agents.js';
import { embedded, fields, text } from '../../../core/index.js';
import { codexFolder } from './folder.js';
import { readConfig } from './install-config.js';

/** Without `code_mode_host`, the one tool that some models are still shown refuses every call. */
const FEATURES =
  `shell_tool unified_exec code_mode code_mode_only code_mode_host multi_agent multi_agent_v2 apps plugins
  hooks memories goals view_image image_generation browser_use computer_use sleep_tool tool_suggest shell_snapshot
  model_catalog_lookup model_catalog_in_context unbounded_connection_retries`.split(/\s+/);

const SETTINGS = [
  'approval_policy="never"',
  'web_search="disabled"',
  'agents.enabled=false',
  'skills.include_instructions=false',
  'include_environment_context=false',
  'developer_instructions=""',
  'notify=[]',
];

function replyOf({ stdout, stderr }: ProgramResult): ModelReply {
  const events = stdout.split('\n').map(embedded);
  const failure = text(fields(events.findLast(({ type }) => type === 'turn.failed')?.error).message);
  if (failure?.includes('max_output_tokens')) return { failure: 'cut_off' };
  if (failure?.includes('content_filter')) return { failure: 'refused' };
  const answer = events.map(({ item }) => fields(item)).findLast(({ type }) => type === 'agent_message');
  if (events.some(({ type }) => type === 'turn.completed')) return { text: text(answer?.text) ?? '' };
  return { failure: 'failed', reason: failure ?? stderr };
}

export const codexHeadless = (host: Host): Headless => ({
  program: 'codex',
  alsoSends: 'its own instructions and your global AGENTS.md',
  async ask(prompt, run, model) {
    // Codex refuses the name of a feature that its version does not have.
    const known = (await run(['features', 'list'])).stdout.split('\n').map((line) => line.split(' ')[0]);
    // `--ignore-user-config` would drop the MCP servers, but also the user's own model provider.
    const servers = Object.keys(fields(readConfig(path.join(codexFolder(host), 'config.toml')).values.mcp_servers));
    const args = [
      ['exec', '--json', '--ephemeral', '--skip-git-repo-check', '--sandbox', 'read-only'],
      ...FEATURES.filter((name) => known.includes(name)).map((name) => ['--disable', name]),
      ...[...SETTINGS, ...servers.map((name) => `mcp_servers.${name}.enabled=false`)].map((each) => ['-c', each]),
      model ? [`--model=${model}`, '-'] : ['-'],
    ];
    return replyOf(await run(args.flat(), prompt));
  },
});
