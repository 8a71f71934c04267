// A whole session in the form that Windows gives it, against a catalog whose paths have backslashes.
import { expect, test } from 'vitest';
import { fingerprintOf } from '../../../../core/skills/fingerprint.js';
import { claudeTranscript } from '../../../../plugins/agents/claude-code/transcript.js';
import { replay } from '../../../support/replay.js';
import { required, skill } from '../../../support/story.js';
import { Transcript } from '../../../support/transcript.js';

const PROJECT = String.raw`C:\Users\kim\shop`;
const DIR = String.raw`${PROJECT}\.claude\skills\report`;
const BELOW = String.raw`.claude\skills\report`;
/** It states no step, so the checks can come only from the catalog. */
const BODY = 'Make the report.\n';

const steps = [
  required('resource', 'notes.md', { action: 'read' }),
  required('resource', 'bin/sum.py', { action: 'execute' }),
];
const report = skill('report', steps, {
  path: DIR,
  project: PROJECT,
  files: ['notes.md', 'bin/sum.py'],
  fingerprint: fingerprintOf(BODY),
});

function runOf(tool, command) {
  const session = new Transcript('s', { cwd: PROJECT }).user('Go.');
  session.tool('Skill', { command: 'report' }, 'Launching skill: report').instructions(DIR, BODY);
  session.tool('Read', { file_path: String.raw`${DIR}\notes.md` }).tool(tool, { command });
  return replay(claudeTranscript, [session.say().user('Thanks.').say().rows], { skills: [report] }).runs[0];
}

test.each([
  ['Bash', 'python /c/Users/kim/shop/.claude/skills/report/bin/sum.py'],
  ['Bash', String.raw`python '${BELOW}\bin\sum.py'`],
  ['Bash', String.raw`cmd //c 'python ${BELOW}\bin\sum.py'`],
  ['PowerShell', String.raw`& python '${DIR.toLowerCase()}\bin\sum.py'`],
  ['PowerShell', String.raw`python $env:USERPROFILE\shop\.claude\skills\report\bin\sum.py`],
  ['PowerShell', String.raw`cmd /c "cd /d ${DIR} && python bin\sum.py"`],
  ['PowerShell', String.raw`Start-Process python -ArgumentList '${BELOW}\bin\sum.py' -Wait`],
])("%s runs the skill's script with %s", (tool, command) => {
  const run = runOf(tool, command);
  expect(run.resources.map(({ action, path }) => `${action} ${path}`)).toEqual([
    'read notes.md',
    'executed bin/sum.py',
  ]);
  expect(run.adherence).toBe('followed');
});

test("a script of the same name elsewhere is not the skill's", () =>
  expect(runOf('PowerShell', String.raw`cmd /c python C:\other\bin\sum.py`).adherence).toBe('deviated'));
