import fs from 'node:fs';
import path from 'node:path';
import { Transcript } from '../../support/transcript.js';

export const DAY_MS = 86_400_000;
export const CLIENT = 'quokka-client';

/** Writes a project with a skill, and a session that runs it. Gives the session's file. */
export function work(
  box,
  project,
  session,
  { daysAgo = 1, skill = `${project}-skill`, more = (_: Transcript) => {} } = {},
) {
  const cwd = path.join(box.home, project);
  const dir = path.join(cwd, '.claude/skills', skill);
  const body = 'Run `scripts/go.sh`.\n';
  if (!fs.existsSync(dir)) {
    box.write(`${dir}/SKILL.md`, `---\nname: ${skill}\ndescription: Works for ${project}.\n---\n${body}`);
    box.write(`${dir}/scripts/go.sh`, 'x');
  }
  const transcript = new Transcript(session, { cwd }, Date.now() - daysAgo * DAY_MS);
  more(transcript.user('Go.').load(dir, body).sh(`${dir}/scripts/go.sh > ${session}.txt`, 'Exit code 127'));
  return box.write(`.claude/projects/${project}/${session}.jsonl`, String(transcript.say()));
}

export const sessionsIn = async (ask) =>
  (await ask('sql', { sql: 'select distinct session_id from events order by 1' })).rows.flat();
