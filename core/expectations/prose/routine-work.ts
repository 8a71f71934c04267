// Turns the everyday orders of software work, such as "commit it" or "open a pull request", into actions.
import { anyIn } from '../../model/expectation.js';
import { SPAN } from '../markdown/clauses.js';
import { ANY_WRITE, type Asked, TEST_FILE, command } from './common-actions.js';
import type { Phrase } from './phrases.js';

const loosely = (...targets: [string, ...string[]]): Asked => ({
  ...command(targets[0]),
  ...(targets.length > 1 && { any_of: targets.slice(1).map(command) }),
  loose: true,
});

const ORDERS: [RegExp, Asked][] = [
  [
    /^(?:(?:make|create) (?:an?|one|the)(?: \w+)? )?commit\b(?! (?:to (?!git|the (?:repo|branch))|messages?|sha|hash|history|id|range|format|style|type))/i,
    { ...command('git commit'), only_if: [ANY_WRITE] },
  ],
  [
    /^push\b(?! (?:back|for|on|through|notification|past|beyond|further|an? (?!(?:new )?(?:branch|commit|tag|fix))))/i,
    { ...command('git push'), only_if: [command('git commit')] },
  ],
  [/^stage\b(?! \d)/i, loosely('git add')],
  [/^rebase\b/i, loosely('git rebase')],
  [/^(?:open|create|submit)(?: \w+){0,3} (?:PR|pull request)\b(?! description| body| title)/i, loosely('gh pr create')],
  [/^merge(?: the| a)?(?: (?:PR|pull request)\b|\W*$)/i, loosely('gh pr merge')],
  [/^merge\b.*\b(?:branch|main|master)\b/i, loosely('git merge', 'gh pr merge')],
  [/^(?:fetch|pull)(?: \w+){0,4} (?:latest|origin|upstream|remote)\b/i, loosely('git fetch', 'git pull')],
  [/^(?:tag the (?:release|commit)|create(?: \w+){0,3} (?:git|release) tag)\b/i, loosely('git tag')],
  [/^(?:create|set up)(?: \w+){0,3} worktree\b/i, loosely('git worktree add')],
  [/^(?:create|switch to)(?: \w+){0,3} branch\b/i, loosely('git checkout', 'git switch', 'git worktree add')],
  [/^(?:(?:self-)?review|check|read|inspect)(?: \w+){0,3} diff\b/i, loosely('git diff', 'git show', 'gh pr diff')],
  [
    /^(?:check|review|look at|inspect)(?: \w+){0,2} (?:recent (?:commits|changes)|(?:git|commit) history)\b/i,
    loosely('git log', 'git diff', 'git show'),
  ],
  [/^check\b.*\b(?:uncommitted|unstaged|working tree)\b/i, loosely('git status', 'git diff')],
  [/^(?:check|verify|confirm|watch|wait)\b(?: \w+){0,3} CI\b/i, loosely('gh pr checks', 'gh run')],
  [/^(?:re)?build the (?:project|app|code)\W*$/i, { ...anyIn('verification', 'build'), loose: true }],
  [/^reproduce\b.*\btest\b/i, { ...TEST_FILE, loose: true }],
  [
    /^(?:verify|ensure|make sure|confirm|check)\b.*\b(?:compiles|builds)\b/i,
    { ...anyIn('verification', 'build'), loose: true },
  ],
  [/^(?:request|get)(?: \w+){0,2} code review\b/i, { ...anyIn('subagent', 'review'), loose: true }],
  [/^search(?: \w+)? (?:web|online|internet)\b/i, { kind: 'tool', target: 'WebSearch', loose: true }],
];

export const routineWork = ({ text }: Phrase): Asked | undefined =>
  text.includes(SPAN) ? undefined : ORDERS.find(([words]) => words.test(text))?.[1];
