// Puts one question to Claude Code's model. `--bare` would do as well, but it ignores a subscription's login.
import type { Headless } from '../../../core/agents.js';
import { embedded, text } from '../../../core/index.js';

const ARGUMENTS = [
  ['--print', '--safe-mode', '--strict-mcp-config', '--no-session-persistence'],
  ['--tools', ''],
  ['--output-format', 'json'],
  ['--system-prompt', 'Answer the request in the form that it asks for.'],
  // Otherwise an answer that was cut off is continued, and only its last part is printed.
  ['--max-turns', '1'],
].flat();

export const claudeHeadless: Headless = {
  program: 'claude',
  alsoSends: 'the name of your system',
  async ask(prompt, run, model) {
    const { code, stdout, stderr } = await run([...ARGUMENTS, ...(model ? [`--model=${model}`] : [])], prompt);
    const reply = embedded(stdout);
    const result = text(reply.result) ?? '';
    if (reply.stop_reason === 'refusal') return { failure: 'refused' };
    if (
      reply.stop_reason === 'max_tokens' ||
      Number(reply.num_turns) > 1 ||
      (reply.is_error && /output token/.test(result))
    )
      return { failure: 'cut_off' };
    return code === 0 && reply.is_error === false ? { text: result } : { failure: 'failed', reason: result || stderr };
  },
};
