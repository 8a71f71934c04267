// Finds the tool calls that a skill writes out in a fence, such as `Task(subagent_type="reviewer", ...)`.
import type { Code } from 'mdast';
import { subagentRoleOf } from '../../facts/subagents.js';
import { type ActionPattern, anyIn } from '../../model/expectation.js';
import { isMainLine } from '../instruction.js';
import type { Scope } from '../markdown/blocks.js';
import { lineOf } from '../markdown/clauses.js';
import type { Mention } from '../merge-mentions.js';
import { QUESTION } from './common-actions.js';

const CALL = /^\s*(?:(?:const |let )?\w+ = )?(?:await )?([\w-]{1,100}) ?[({]/;
/** So many lines are searched for a call's arguments. */
const CALL_LINES = 8;
const SUBAGENT_TYPE = /\bsubagent_type["']? ?[:=] ?["']?([\w:-]*)/;
const SKILL_CALL = /^\s*Skill\(\s*(?:\{?\s*skill ?[:=] ?)?["']([a-z][\w:-]{0,79})["']/;
/** In code that branches or loops, no call is sure to be made. */
const CONTROL_FLOW = /^[^\w\n]*(?:if|else|for|while|switch|case|or|optional\w*)\b/im;

/** The skill that `Skill("review")` or `Skill({ skill: "review" })` loads. */
export const skillCalledIn = (text: string): string | undefined => SKILL_CALL.exec(text)?.[1];

function actionOf(name: string, call: string): ActionPattern | undefined {
  if (name.startsWith('mcp__')) return { kind: 'tool', target: name };
  if (name === 'AskUserQuestion') return QUESTION;
  if (name === 'TodoWrite' || name === 'TaskCreate') return anyIn('tool', 'todo');
  const skill = skillCalledIn(call);
  if (skill) return { kind: 'skill', target: skill };
  // Many libraries have a class `Task` or `Agent`, and none of them has this argument.
  const type = /^(?:task|agent)$/i.test(name) ? SUBAGENT_TYPE.exec(call)?.[1] : undefined;
  if (type === undefined) return undefined;
  const role = subagentRoleOf(type);
  return anyIn('subagent', role === 'other' ? 'any' : role);
}

export function mentionsOfCalls(fence: Code, scope: Scope): Mention[] {
  const lines = fence.value.split('\n');
  const isOrdered = isMainLine(scope) && !CONTROL_FLOW.test(fence.value);
  return lines.flatMap((text, at): Mention[] => {
    const name = CALL.exec(text)?.[1];
    const action = name && actionOf(name, lines.slice(at, at + CALL_LINES).join('\n'));
    if (!action) return [];
    // Calls of other tools are as often samples of their use.
    const isRequired = isOrdered && (action.kind === 'subagent' || action.kind === 'skill');
    return [
      { ...action, strength: isRequired ? 'required' : 'conditional', line: lineOf(fence) + 1 + at, invited: true },
    ];
  });
}
