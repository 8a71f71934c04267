// Finds the commands that a fenced block of shell orders.
import type { Code } from 'mdast';
import type { Bundle } from '../bundled-paths.js';
import { lineOf } from '../markdown/clauses.js';
import { mentionsOfCommand } from './from-command.js';
import { isMainLine } from '../instruction.js';
import type { Mention } from '../merge-mentions.js';
import type { Scope } from '../markdown/blocks.js';
import { commandsIn } from './shell-text.js';
import { isGuarded, isImperative, isNumbered, verifies } from './clause-mood.js';
import { CONTEXT_TITLE, IS_TO_FAIL, NEGATION, USAGE_TITLE } from './vocabulary.js';

const SHELL = /^(?:bash|sh|shell|zsh|console|terminal|shell-session)$/i;

const ROUTINE = /^(?:type[- ]?check(?:s|ing)?|lint(?:ing|er)|format(?:ting|ter)|(?:unit )?tests)(?: with \S+)?$/i;

const BY_ANOTHER = /\b(?:by (?:the |a )?(?:user|human|maintainer|CI)|(?:user|human|maintainer|CI) (?:runs|does))\b/i;

/** Lines under one comment. Authors use such groups both for a sequence and for a menu. */
interface Group {
  comment: string;
  targets: Set<string>;
}

function groupsOf(lines: string[]): Group[] {
  let group: Group = { comment: '', targets: new Set() };
  return lines.map((line, at) => {
    const comment = /^\s*#+(?!!)(.*)/.exec(line)?.[1]?.trim().slice(0, 200);
    if (comment === undefined) return group;
    if (/^\s*#/.test(lines[at - 1] ?? '')) group.comment = `${group.comment}, ${comment}`.slice(0, 400);
    else group = { comment, targets: new Set() };
    return group;
  });
}

/** "# Build the site" is a step; "# Python" and "# If it is slow" are cases. */
const isCase = ({ comment }: Group): boolean =>
  comment !== '' &&
  (isGuarded(comment) ||
    NEGATION.test(comment) ||
    BY_ANOTHER.test(comment) ||
    !(isImperative(comment) || isNumbered(comment) || ROUTINE.test(comment)));

const FILTERS = /^(?:jq|yq|curl|wget|grep|rg|find|sed|awk|diff|unzip|tar|cp)$/;

/** Never required, since an agent may do such work in other ways. Can confirm a step that has nothing else. */
const utilityCommandsOf = (fence: Code, firstLine: number): Mention[] =>
  commandsIn(fence.value)
    .filter(({ words }) => fence.lang && FILTERS.test(words[0] ?? ''))
    .slice(0, 1)
    .map(({ words, line }) => ({
      kind: 'command',
      target: words[0] as string,
      strength: 'conditional',
      line: firstLine + line,
      invited: true,
    }));

export function mentionsOfFence(fence: Code, scope: Scope, bundle: Bundle): Mention[] {
  if (fence.lang && !SHELL.test(fence.lang)) return [];
  const lines = fence.value.split('\n');
  const groupAt = groupsOf(lines);
  const fenced = (fence.position?.end.line ?? 0) - lineOf(fence) >= lines.length;
  const firstLine = lineOf(fence) + (fenced ? 1 : 0);
  const ordered = isMainLine(scope);

  const found = commandsIn(fence.value).flatMap((command) => {
    const group = groupAt[command.line] ?? { comment: '', targets: new Set() };
    const remark =
      / #(.*)/
        .exec(lines[command.line] ?? '')?.[1]
        ?.trim()
        .slice(0, 200) ?? '';
    const mentions = mentionsOfCommand(command, bundle, {
      line: firstLine + command.line,
      strength:
        ordered && command.certain && !isGuarded(remark) && !BY_ANOTHER.test(remark) ? 'required' : 'conditional',
      verifying: verifies(scope.title, `${scope.lead} ${group.comment}`),
      announced: Boolean(fence.lang),
      fenced: true,
      gathers: CONTEXT_TITLE.test(scope.title) || !/^run\b/i.test(scope.lead),
    });
    for (const { target } of mentions) group.targets.add(target);
    return mentions.map((mention) => ({ mention, group, remark }));
  });

  if (found.length === 0) return scope.place === 'step' ? utilityCommandsOf(fence, firstLine) : [];

  const groups = [...new Set(found.map(({ group }) => group))];
  const isMenu =
    groups.some(({ comment }) => /^(?:or|alternatively)\b/i.test(comment)) ||
    found.some(({ remark }) => /^or\b/i.test(remark) && !/^or \S+$/.test(remark));
  const everywhere = new Set(
    [...(groups[0]?.targets ?? [])].filter((target) => groups.every(({ targets }) => targets.has(target))),
  );
  return found.map(({ mention, group }) => {
    const inEveryCase = everywhere.has(mention.target) && (groups.length > 1 || !isGuarded(group.comment));
    const holds = inEveryCase ? groups.length > 1 || !isMenu : !isMenu && !isCase(group);
    const invited = !NEGATION.test(scope.lead) && !NEGATION.test(group.comment) && !/wrong|bad|❌/i.test(group.comment);
    const usage = scope.place !== 'branch' && USAGE_TITLE.test(scope.title);
    // A check that is to fail, as a new test must, would otherwise be held to pass.
    const fails = mention.kind === 'verification' && IS_TO_FAIL.test(`${scope.title} ${scope.lead}`);
    return { ...mention, ...(fails && { fails }), invited, usage, strength: holds ? mention.strength : 'conditional' };
  });
}
