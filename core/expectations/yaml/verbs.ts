// The verbs of expectations.yaml, and the categories that each takes after `any`.
import { type ActionPattern, anyIn } from '../../model/expectation.js';

interface VerbSyntax {
  /** What names one action, in the words of an error message. */
  takes: string;
  categories: Record<string, ActionPattern>;
}

const VERIFICATIONS = {
  test: anyIn('verification', 'test'),
  lint: anyIn('verification', 'lint'),
  typecheck: anyIn('verification', 'typecheck'),
  build: anyIn('verification', 'build'),
};

const readOf = (category: 'document' | 'source' | 'test'): ActionPattern => ({
  ...anyIn('tool', category),
  action: 'read',
});

export const VERBS = {
  run: {
    takes: 'a command or a bundled script',
    categories: {
      test: anyIn('command', 'test'),
      lint: anyIn('command', 'lint'),
      typecheck: anyIn('command', 'typecheck'),
      build: anyIn('command', 'build'),
      inspection: anyIn('command', 'inspect'),
    },
  },
  verify: { takes: 'a command or a bundled script that must pass', categories: VERIFICATIONS },
  read: {
    takes: 'the path of a bundled file, or of a file in the project with `in_project: true`',
    categories: { document: readOf('document'), source: readOf('source'), test: readOf('test') },
  },
  use: { takes: 'the path of a bundled file', categories: {} },
  write: {
    takes: 'a path in the project',
    categories: {
      test: anyIn('output', 'test'),
      source: anyIn('output', 'source'),
      document: anyIn('output', 'document'),
      change: anyIn('output', 'change'),
      file: anyIn('output', 'any'),
    },
  },
  dispatch: {
    takes: "a subagent's type",
    categories: {
      implementer: anyIn('subagent', 'implement'),
      reviewer: anyIn('subagent', 'review'),
      explorer: anyIn('subagent', 'explore'),
      subagent: anyIn('subagent', 'any'),
    },
  },
  load: { takes: "a skill's name", categories: { skill: anyIn('skill', 'any') } },
  ask: { takes: 'the word `user`', categories: {} },
  call: {
    takes: "a tool's name",
    categories: {
      todo: anyIn('tool', 'todo'),
      todo_started: anyIn('tool', 'todo_started'),
      todo_completed: anyIn('tool', 'todo_completed'),
    },
  },
} satisfies Record<string, VerbSyntax>;

export type Verb = keyof typeof VERBS;

export const VERB_NAMES = Object.keys(VERBS) as Verb[];

export const categoriesOf = (verb: Verb): VerbSyntax['categories'] => VERBS[verb].categories;
