// What a skill asks for: an action, and the operators that say how often, in what order and on what condition.
import type { ReviewFocus } from './vocabulary.js';

export const EXPECTATION_KINDS = [
  'resource',
  'command',
  'tool',
  'output',
  'verification',
  'subagent',
  'skill',
  'question',
] as const;
export type ExpectationKind = (typeof EXPECTATION_KINDS)[number];

export const STRENGTHS = ['required', 'conditional', 'prohibited'] as const;
export type Strength = (typeof STRENGTHS)[number];

const CHECKS = { test: 'the tests', lint: 'the linter', typecheck: 'the type check', build: 'the build' } as const;
const FILES = { test: 'a test', source: 'source code', document: 'a document' } as const;

/** The categories that each kind of action has, with the words that stand as the target where a skill names no other. */
export const CATEGORIES = {
  resource: {},
  command: { inspect: 'the project', ...CHECKS },
  tool: { todo: 'the to-do list', todo_started: 'a to-do as started', todo_completed: 'a to-do as done', ...FILES },
  output: { ...FILES, change: 'code or settings', any: 'a file' },
  verification: CHECKS,
  subagent: { implement: 'an implementer', review: 'a reviewer', explore: 'an explorer', any: 'a subagent' },
  skill: { any: 'another skill' },
  question: { any: 'the user' },
} as const satisfies Record<ExpectationKind, Record<string, string>>;

export type CategoryOf<Kind extends ExpectationKind> = keyof (typeof CATEGORIES)[Kind];
export type Category = { [Kind in ExpectationKind]: CategoryOf<Kind> }[ExpectationKind];

/** Something that an agent can be seen to do. */
export interface ActionPattern {
  kind: ExpectationKind;
  /**
   * A path inside the skill (`scripts/check.sh`), a command's shape (`git push --force`: program, subcommands and
   * flag names, never a value), a tool, a subagent's type, a skill's name, or an output path, where `*` stands for a
   * placeholder and `**` for folders. A verification's target is a path inside the skill when it is one of the
   * version's `files`, else a command.
   */
  target: string;
  /** Any action of this category matches, as well as the target. */
  category?: Category;
  /**
   * For a resource: how it is to be used. Absent when any use will do. A `tool` with `read` is a read of a project's
   * file with any tool, and its target is a path as an output's is.
   */
  action?: 'read' | 'execute';
  /** For a bundled script: the word that must follow it. */
  subcommand?: string;
  /** For a command that several steps share: one of these flags tells this step's use from the others'. */
  flags?: string[];
  /** For a reviewing subagent. A reviewer that is known to review something else does not match. */
  focus?: ReviewFocus;
  /** For a verification: the command must fail, as a new test does. */
  fails?: boolean;
  /** Only what the agent does itself matches, and not what its subagents do. */
  own_thread?: boolean;
}

/** Every action of a category, such as any test run. */
export const anyIn = <Kind extends ExpectationKind>(kind: Kind, category: CategoryOf<Kind>): ActionPattern => ({
  kind,
  target: CATEGORIES[kind][category] as string,
  category: category as Category,
});

export const readsProjectFile = ({ kind, action }: ActionPattern): boolean => kind === 'tool' && action === 'read';

/** One observable thing that a skill asks for or forbids. A target that several steps name has one for each step. */
export interface Expectation extends ActionPattern {
  strength: Strength;
  /** 1-based, counting the frontmatter. */
  line: number;
  /** Set when `line` is not in SKILL.md. */
  file?: string;
  /** For an entry of another file: the line of SKILL.md that it stands for. */
  skill_line?: number;
  /** The entry's file says that a model drafted it. */
  drafted?: boolean;
  /** For an output: a script or command writes it, so no write by the agent need be seen. */
  by_script?: boolean;
  /** For a question: the skill waits for this, so a turn that stops there need not end on a question. */
  waits?: 'answer' | 'approval';
  /** Other actions that also satisfy the expectation. */
  any_of?: ActionPattern[];
  /** The expectation applies only in a run that has one of these. In such a run a conditional one is required. */
  only_if?: ActionPattern[];
  /** The action must come before the first of these. A ban holds until one of these has happened. */
  precedes?: ActionPattern[];
  /** Like `precedes`, by the targets of other expectations. */
  before?: string[];
  /** The action must come after the last of these. A ban holds once one of these has happened. */
  follows?: ActionPattern[];
  at_least?: number;
  /** The action must happen once after each occurrence of this one. */
  for_each?: ActionPattern;
}

/** The actions that satisfy an expectation. */
export const alternativesOf = (each: Expectation): ActionPattern[] => [each, ...(each.any_of ?? [])];

/** The expectation's alternatives, and every pattern that its operators refer to. */
export const patternsOf = (expectation: Expectation): ActionPattern[] => {
  const { only_if = [], precedes = [], follows = [], for_each } = expectation;
  return [...alternativesOf(expectation), ...only_if, ...precedes, ...follows, ...(for_each ? [for_each] : [])];
};

/** Undefined for an entry of an expectations file that names no line of SKILL.md. */
export const skillLineOf = ({ file, line, skill_line }: Expectation): number | undefined =>
  file === undefined ? line : skill_line;
