import { expect, test } from 'vitest';
import { copilotSkills } from '../../../plugins/agents/copilot-cli/skills.js';
import { geminiSkills } from '../../../plugins/agents/gemini-cli/skills.js';
import { piSkills } from '../../../plugins/agents/pi/skills.js';
import { FLAWED_SKILLS, skillDisk } from '../../support/skill-files.js';

// One digit for each of FLAWED_SKILLS, in order: 1 where the real agent listed the skill.
test.each([
  ['Gemini CLI 0.72.0', geminiSkills, '.gemini', '100000111111111110111011111'],
  ['Copilot CLI 1.0.102', copilotSkills, '.copilot', '100000000000000001110100110'],
  ['pi 1.11.0', piSkills, '.pi/agent', '110000000000000001111001110'],
])('a flawed skill is invalid just where %s skips it', async (_, finderFor, home, listed) => {
  const disk = skillDisk();
  const folders = FLAWED_SKILLS.map((_, at) => `home/${home}/skills/x${at}`);
  for (const [at, { text }] of FLAWED_SKILLS.entries()) disk.put(`${folders[at]}/SKILL.md`, text);
  const states = await disk.states(finderFor(disk.host()));
  expect(folders.map((folder) => Number(states[folder] !== 'invalid')).join('')).toBe(listed);
});
