// Usage: node test/recorder/record.mjs [AGENT] [SCENARIO...]. OpenCode has its own: opencode/record.mjs.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { agents, installAgents, runIsolated } from '../e2e/agents/index.mjs';
import { writeFixture } from './fixture.mjs';
import { plantProject, put } from './garden.mjs';
import { scenarios, scenariosFor } from './scenarios/index.mjs';

const FIXTURES = join(import.meta.dirname, '../fixtures');
// sri's own extension for pi is recorded, with a log in place of the sender.
const LOGGER = ['/bin/sh', '-c', 'flock /mnt/scratch/hooks.lock cat >> /mnt/scratch/hooks.jsonl'];

function refuse(message) {
  console.error(message);
  process.exit(2);
}

async function record(agent, name) {
  const scratch = mkdtempSync(join(tmpdir(), 'sri-record-'));
  if (agent === 'pi') {
    const { extensionSource } = await import('../../dist/plugins/agents/pi/install.js');
    put(join(scratch, 'home/.pi/agent/extensions/sri.js'), extensionSource(LOGGER));
  }
  const script = join(import.meta.dirname, 'perform.mjs');
  const { code, stderr } = await runIsolated(script, [agent, name], { scratch, anonymous: true });
  if (code !== 0) {
    console.error(`${agent}/${name} failed; its files are in ${scratch}\n${stderr}`);
    process.exitCode = 1;
    return;
  }
  writeFixture(scratch, join(FIXTURES, agent, name), agent, scenarios[name]);
  rmSync(scratch, { recursive: true });
  console.log(`${agent}/${name}`);
}

const [chosen, ...names] = process.argv.slice(2);
if (chosen && !Object.hasOwn(agents, chosen)) refuse(`No agent "${chosen}". Use ${Object.keys(agents).join(', ')}.`);
const unknown = names.find((name) => !scenariosFor(chosen).includes(name));
if (unknown) refuse(`No scenario "${unknown}" for ${chosen}. Use one of: ${scenariosFor(chosen).join(', ')}.`);

installAgents();
for (const agent of chosen ? [chosen] : Object.keys(agents)) {
  const project = join(FIXTURES, agent, 'project');
  rmSync(project, { recursive: true, force: true });
  plantProject(agent, project);
  for (const name of names.length > 0 ? names : scenariosFor(agent)) await record(agent, name);
}
