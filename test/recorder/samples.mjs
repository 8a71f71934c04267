// Copies a few of the fixtures to where `sri demo` finds them. Run it after recording them anew.
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';

const SAMPLES = {
  'claude-code': [
    'clean',
    'script-fails',
    'stale-verification',
    'unknown-skill',
    'question-then-finish',
    'review-skipped',
  ],
  codex: ['typed', 'steps-skipped', 'banned-command'],
  'gemini-cli': ['subagent'],
  'copilot-cli': ['script-fails'],
  pi: ['typed'],
};
const at = (relative) => fileURLToPath(new URL(`../../${relative}`, import.meta.url));

for (const [agent, scenarios] of Object.entries(SAMPLES)) {
  const samples = at(`plugins/agents/${agent}/samples`);
  fs.rmSync(samples, { recursive: true, force: true });
  fs.cpSync(at(`test/fixtures/${agent}/project`), `${samples}/garden`, { recursive: true });
  for (const name of scenarios) fs.cpSync(at(`test/fixtures/${agent}/${name}/home`), samples, { recursive: true });
}
