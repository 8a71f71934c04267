// Which targets each kind of action can have. Any other could match nothing, or would store prose.
import { type ActionPattern, type ExpectationKind, anyIn } from '../../model/expectation.js';
import type { Bundle } from '../bundled-paths.js';
import { isCommandShape } from '../prose/from-command.js';

export const normalized = (target: string): string => target.replace(/\s+/g, ' ').replace(/^\.\//, '');

const BUNDLED = "a file bundled with the skill, relative to the skill's folder";
const SHAPE =
  'one command without values, paths or quotes: a program, its subcommands and flag names, as in `git push --force`';

interface TargetRule {
  accepts: (target: string, bundle: Bundle) => boolean;
  is: string;
}

export const TARGETS: Record<ExpectationKind, TargetRule> = {
  resource: { accepts: (target, bundle) => bundle.has(target), is: BUNDLED },
  command: {
    accepts: (target, bundle) => !bundle.has(target) && isCommandShape(target),
    is: `${SHAPE}. A bundled script is a resource`,
  },
  verification: {
    accepts: (target, bundle) => bundle.has(target) || isCommandShape(target),
    is: `${BUNDLED}, or ${SHAPE}`,
  },
  tool: { accepts: (target) => /^[\w.:/-]+$/.test(target), is: "a tool's name, as the agent reports it" },
  subagent: { accepts: (target) => /^[\w.:-]+$/.test(target), is: "a subagent's type, without spaces" },
  skill: { accepts: (target) => /^[\w.:-]+$/.test(target), is: "a skill's name, without spaces or slashes" },
  question: { accepts: (target) => target === 'user', is: '`user`' },
  output: {
    accepts: (target) => !/^[/~]|(?:^|\/)\.\.\/|\/$|[<>{}$\\:]/.test(target),
    is: "a file's path relative to the project, with forward slashes, `*` for a part of a name and `**` for folders",
  },
};

export function patternFor(kind: ExpectationKind, target: string): ActionPattern {
  if (kind === 'question') return anyIn('question', 'any');
  // A call of the skill tool is recorded as a skill's load, and never as a tool call.
  return kind === 'tool' && target.toLowerCase() === 'skill' ? anyIn('skill', 'any') : { kind, target };
}
