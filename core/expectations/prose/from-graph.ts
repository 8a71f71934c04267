// Finds the actions that a Graphviz flowchart orders. A box is required when every path to the end passes through it.
import { type ASTNode, type AttributeASTNode, type CommentASTNode, parse } from '@ts-graphviz/ast';
import type { Code } from 'mdast';
import { isMainLine } from '../instruction.js';
import type { Scope } from '../markdown/blocks.js';
import { lineOf } from '../markdown/clauses.js';
import type { Mention } from '../merge-mentions.js';
import { mentionsOfPhrases } from './from-phrase.js';
import { command } from './common-actions.js';

interface Box {
  label: string;
  /** Where it is first named, counted from the fence's opening line. */
  line: number;
  next: Set<Box>;
}

const MAX_LENGTH = 20_000;
const MAX_BOXES = 100;
/** These show that the agent took the work of a loop for finished. */
const WRAPS_UP = [command('git push'), command('gh pr create')];

const labelIn = (attributes: readonly (AttributeASTNode | CommentASTNode)[]): string | undefined =>
  attributes.flatMap((each) => (each.type === 'Attribute' && each.key.value === 'label' ? each.value.value : []))[0];

function boxesOf(source: string): Box[] {
  const boxes = new Map<string, Box>();
  const boxOf = ({ id, location }: Extract<ASTNode, { type: 'Node' | 'NodeRef' }>): Box => {
    const box = boxes.get(id.value) ?? { label: id.value, line: location?.start.line ?? 1, next: new Set() };
    boxes.set(id.value, box);
    return box;
  };
  const visit = (node: ASTNode): void => {
    if (node.type === 'Node') boxOf(node).label = labelIn(node.children) ?? boxOf(node).label;
    else if (node.type === 'Edge') {
      const ends = node.targets.map((end) => (end.type === 'NodeRef' ? [boxOf(end)] : end.children.map(boxOf)));
      for (const [at, group] of ends.entries())
        for (const box of group) for (const next of ends[at + 1] ?? []) box.next.add(next);
    } else for (const child of node.children) visit(child);
  };
  try {
    visit(parse(source));
  } catch {
    return [];
  }
  return [...boxes.values()];
}

function reachedFrom(starts: Iterable<Box>, avoiding?: Box): Set<Box> {
  // A set that is being walked also gives what is added to it meanwhile.
  const reached = new Set([...starts].filter((box) => box !== avoiding));
  for (const box of reached) for (const next of box.next) if (next !== avoiding) reached.add(next);
  return reached;
}

export const isGraph = ({ lang }: Code): boolean => /^(?:dot|graphviz)$/i.test(lang ?? '');

export function mentionsOfGraph(fence: Code, scope: Scope): Mention[] {
  const boxes = fence.value.length > MAX_LENGTH ? [] : boxesOf(fence.value);
  if (boxes.length > MAX_BOXES) return [];
  const linked = boxes.filter((box) => box.next.size > 0);
  const entries = linked.filter((box) => !boxes.some(({ next }) => next.has(box)));
  const starts = entries.length > 0 ? entries : linked.slice(0, 1);
  const ends = [...reachedFrom(starts)].filter(({ next }) => next.size === 0);
  const isOnEveryPath = (box: Box): boolean =>
    ends.length > 0 && !ends.some((end) => reachedFrom(starts, box).has(end));

  const read = boxes.map((box) => {
    const clause = { text: box.label.replace(/\\[nlr]|\s+/g, ' '), spans: [], line: lineOf(fence) + box.line };
    const place = isMainLine(scope) && isOnEveryPath(box) ? 'step' : 'branch';
    const mentions = box.label.endsWith('?')
      ? []
      : mentionsOfPhrases(clause, { ...scope, place, lead: '', bullet: false });
    return { box, mentions };
  });
  const task = read.find(
    ({ box, mentions }) => mentions.some(({ category }) => category === 'implement') && reachedFrom(box.next).has(box),
  )?.box;
  return read.flatMap(({ box, mentions }) =>
    mentions.map((mention): Mention => {
      const own = { ...mention, step: -(lineOf(fence) + box.line) };
      if (!task || mention.strength !== 'required' || !reachedFrom([task]).has(box)) return own;
      // No event shows that a loop over tasks is at its end, but for what the agent does afterwards.
      return reachedFrom([box]).has(task)
        ? { ...own, repeated: true }
        : { ...own, strength: 'conditional', only_if: WRAPS_UP };
    }),
  );
}
