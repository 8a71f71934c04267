// Reads a command's redirections: the files that it writes, its input, and whether its output is hidden.
import type { HereDoc, Redirection } from 'unbash';
import { type Expander, expandValue, expandWord } from './expand.js';
import type { CommandEnv } from './invocation.js';
import { toPath } from './operand.js';

export interface Redirects {
  writes: string[];
  hidden: boolean;
  input?: CommandEnv['input'];
}

const isStream = (target: string): boolean => /^(\d+-?|-)$/.test(target);

export function hidesOutput(redirect: Redirection): boolean {
  if (redirect.type !== 'Redirect' || redirect.operator.startsWith('<')) return false;
  const { descriptor, operator } = redirect;
  if (descriptor && (descriptor.type !== 'FileDescriptor' || descriptor.value !== 1)) return false;
  const target = redirect.target?.value ?? '';
  return !(operator === '>&' && isStream(target)) && !/^\/dev\/(stdout|stderr|tty)$/.test(target);
}

/** Variables are left as they are, for a shell that is fed the text to expand. */
const hereText = ({ body, delimiter }: HereDoc): string =>
  delimiter?.quoted ? body.text : body.text.replace(/\\([$`\\])/g, '$1');

export function readRedirects(redirects: readonly Redirection[], expander: Expander): Redirects {
  const found: Redirects = { writes: [], hidden: redirects.some(hidesOutput) };
  for (const redirect of redirects) {
    if (redirect.type === 'HereDoc') found.input = { text: hereText(redirect) };
    else if (!redirect.target) continue;
    else if (redirect.type === 'HereString') found.input = { text: expandValue(redirect.target, expander) };
    else {
      const [target = ''] = expandWord(redirect.target, expander);
      if (redirect.operator.endsWith('&') && isStream(target)) continue;
      const file = toPath(target, expander.scope.cwd);
      if (redirect.operator === '<') found.input = { file };
      else if (file !== undefined) found.writes.push(file);
    }
  }
  return found;
}
