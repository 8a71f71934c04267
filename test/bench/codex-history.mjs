// A large Codex history, in the shape of a real one, made from one recorded turn.
import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { TURNS, isSkillTurn, writeSessions } from './history-shape.mjs';
import { ROOT } from './measure.mjs';

const FIXTURES = path.join(ROOT, 'test/fixtures/codex');
const OUTPUT_LINES = [2, 5, 10, 20, 40, 80, 160, 400];
const ID = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?<=\b(?:call|ctc|msg|resp)_)[0-9a-f]{12}\b/g;

function recorded(home) {
  const folder = path.join(FIXTURES, 'clean/home');
  const name = fs.readdirSync(folder, { recursive: true }).find((each) => each.endsWith('.jsonl'));
  const lines = fs.readFileSync(path.join(folder, name), 'utf8').replaceAll('/home/dev', home).trim().split('\n');
  const context = lines.findIndex((line) => line.includes('"type":"turn_context"'));
  // Only a session's first turn has the instructions between its start and its context.
  return { id: JSON.parse(lines[0]).payload.id, first: lines, later: [lines[1], ...lines.slice(context)] };
}

const outputOf = (n) =>
  Array.from(
    { length: OUTPUT_LINES[n % OUTPUT_LINES.length] },
    (_, at) => `\nrow${n + at} = load("beds", ${n * at})`,
  ).join('');

/** A command's output is written twice: in its item, and in what the model is shown. */
function lengthen({ payload }, output) {
  if (payload.item?.type === 'CommandExecution') payload.item.aggregated_output += output;
  const shown = payload.type === 'custom_tool_call_output' ? payload.output.at(-1) : undefined;
  if (shown?.text.includes('"output"')) {
    const result = JSON.parse(shown.text);
    shown.text = JSON.stringify({ ...result, output: result.output + output });
  }
}

function sessionText(template, number) {
  const lines = [];
  const start = Date.UTC(2026, 5, 1) + number * 600_000;
  let calls = number;
  let readsSkill = false;
  for (let turn = 0; turn < TURNS; turn++) {
    const renamed = (id) => {
      const digits = hash('sha256', `${number}/${id === template.id ? '' : turn}/${id}`);
      return id.replace(/[^-]/g, (_, at) => digits[at]);
    };
    for (const line of turn === 0 ? template.first : template.later) {
      // Other turns work on files of their own, so that their commands do not repeat.
      const own = isSkillTurn(number, turn) || line.includes('<skills_instructions>');
      const moved = own
        ? line
        : line.replaceAll('.agents/skills/watering-plan', `plots/${number}-${turn}`).replaceAll('SKILL.md', 'NOTES.md');
      const row = JSON.parse(moved.replace(ID, renamed));
      if (row.payload.type === 'custom_tool_call') calls++;
      if (row.payload.type === 'custom_tool_call') readsSkill = moved.includes('SKILL.md');
      // Longer output there would make each load a new version of the skill.
      if (!readsSkill) lengthen(row, outputOf(calls));
      lines.push(
        JSON.stringify({
          ...row,
          timestamp: new Date(start + lines.length * 500).toISOString(),
          ordinal: lines.length,
        }),
      );
    }
  }
  return `${lines.join('\n')}\n`;
}

export function writeCodexHistory(home, megabytes) {
  const template = recorded(home);
  const folder = path.join(home, '.codex/sessions/2026/06/01');
  fs.cpSync(path.join(FIXTURES, 'project'), path.join(home, 'garden'), { recursive: true });
  return writeSessions(folder, megabytes, (number) => sessionText(template, number));
}
