// Walks a skill's sections, lists and lead-ins, and gives each clause and fence the scope that it inherits.
import type { Code, List, Root, RootContent } from 'mdast';
import { toString } from 'mdast-util-to-string';
import { type Clause, clausesOf, lineOf } from './clauses.js';
import { type NumberedStep, skippableSteps } from './jumps.js';
import { type SectionRole, type Section, outlineOf, placesUnder } from './sections.js';
import {
  isGuarded,
  isImperative,
  isWaived,
  moodOf,
  opensWithCondition,
  withoutLoop,
  withoutNumber,
} from '../prose/clause-mood.js';
import {
  ASIDE_TITLE,
  CHECK_TITLE,
  SUMMARY_TITLE,
  FIRST_TITLE,
  NEGATION,
  OUTPUT_TITLE,
  RULES_TITLE,
  RUNS_SOMETHING,
  RUN_VERBS,
  anyOf,
} from '../prose/vocabulary.js';

export interface Scope {
  place: SectionRole;
  /** Numbers the nearest step or section, by its line. */
  step: number;
  /** How many conditions lie between the passage and the main line, which every run follows. A topic counts as many. */
  depth: number;
  /** In a branch that is only a loop on the main line: "For each task:". */
  loop?: boolean;
  /** In the opening summary, which may say again what the steps do. */
  summary?: boolean;
  /** The title of the nearest step or section. */
  title: string;
  lead: string;
  /** In an entry of a list without numbers, where a label is more likely a case than a title. */
  bullet: boolean;
  /** A ban here holds for the whole skill. */
  general: boolean;
  delivers: boolean;
  /** Directly after an ordered fence, or after a sentence that orders something run. */
  afterCommand: boolean;
  /** The next sentence says that it must pass. */
  mustPass?: boolean;
}

export type Passage = { scope: Scope } & ({ clause: Clause } | { fence: Code });

const CHOICE = anyOf('choose, pick, select, decide, 选择');
/** These leave a choice only in a sentence that leads into what follows, and not in one that has ended. */
const DEPENDENCE = anyOf('based on, according to, appropriate, relevant, matching, which');
const HANDOVER = anyOf(
  'prompt, sub-?agents?, tell, say, print, display, show, present, report, respond, reply, message, template',
);

/** In "Build the report:" the report is what the command makes, and not words to hand over. */
const PRODUCT =
  /(?<=^(?:create|generate|build|render|export|commit|compile)\b.{0,80})\b(?:report|message|template)\b/gi;

const RUN_FIRST = anyOf(RUN_VERBS, 'start');
const DESCRIBES =
  /^(?:this|it|the (?:\w+ )?(?:script|command|tool|hook))(?: will| (?!is|needs|takes)\w+s)(?: \w+){0,3}:$| (?:will|does):$/i;

const MUST_PASS = /^(?:it|this) must (?:pass|succeed|exit (?:with )?(?:code |status )?(?:0|zero))\b/i;

const ordersRun = (text: string): boolean => RUNS_SOMETHING.test(text) && moodOf(text).imperative && !isGuarded(text);

/** Returns the scope of a branch. `cause` is the wording that makes it a branch. */
function branch(scope: Scope, cause = ''): Scope {
  const holds = scope.place === 'step' || scope.place === 'procedure' || scope.loop === true;
  const loop = holds && withoutLoop(cause) !== cause.trimStart() && !isGuarded(withoutLoop(cause));
  return { ...scope, place: 'branch', loop, depth: holds ? 1 : scope.depth + 1 };
}

const OFF_MAIN_LINE = 9;

export function passagesOf(tree: Root): Passage[] {
  const root = outlineOf(tree);
  const scope: Scope = {
    place: 'procedure',
    step: 0,
    depth: 0,
    title: '',
    lead: '',
    bullet: false,
    general: true,
    delivers: false,
    afterCommand: false,
  };
  return [...inSection(root, scope)];
}

function* inSection(section: Section, scope: Scope): Generator<Passage> {
  const afterTitle = yield* inClauses(section.titleClauses, scope);
  const lead = section.titleClauses.at(-1)?.text ?? '';
  const place = yield* inBlocks(section.blocks, { ...afterTitle, lead }, section.depth > 0);
  // A condition on a section's first words also covers the bold labels in it, but not its real subsections.
  const places = placesUnder(section, scope.place);
  for (const [index, inner] of section.sections.entries()) {
    const own =
      place === 'branch' && (inner.depth > 6 || scope.place === 'step') ? 'branch' : (places[index] ?? 'branch');
    const name = withoutNumber(inner.title);
    const within =
      own === 'branch'
        ? branch(scope, inner.title)
        : { ...scope, place: own, depth: own === 'topic' ? OFF_MAIN_LINE : 0 };
    yield* inSection(inner, {
      ...within,
      ...(scope.loop && !isGuarded(inner.title) && { loop: true }),
      step: inner.line,
      summary: scope.summary || (section.depth === 0 && SUMMARY_TITLE.test(name)),
      title: inner.title,
      general:
        scope.general &&
        (section.depth === 0 || RULES_TITLE.test(inner.title) || CHECK_TITLE.test(name) || places[index] === 'step'),
      delivers: OUTPUT_TITLE.test(name),
    });
  }
}

/** Returns the scope that applies after the last clause. */
function* inClauses(clauses: Clause[], outer: Scope): Generator<Passage, Scope> {
  let scope = outer;
  for (const [at, clause] of clauses.entries()) {
    if (opensWithCondition(clause.text)) scope = branch(scope, clause.text);
    const afterCommand = scope.afterCommand || ordersRun(clauses[at - 1]?.text ?? '');
    yield { clause, scope: { ...scope, afterCommand, mustPass: MUST_PASS.test(clauses[at + 1]?.text ?? '') } };
  }
  return scope;
}

function introducedBy(clauses: Clause[], scope: Scope): Scope {
  const last = clauses.at(-1)?.text ?? '';
  // "Run the script. It needs no arguments:" is introduced by its order.
  const lead =
    moodOf(last).imperative || moodOf(last).ban
      ? last
      : (clauses.findLast(({ text }) => RUN_FIRST.test(text))?.text ?? last);
  const mood = moodOf(lead);
  const doubtful =
    isGuarded(last) ||
    DESCRIBES.test(last) ||
    isGuarded(lead) ||
    CHOICE.test(lead) ||
    /^(?:option|alternative) [a-z\d]\b/i.test(lead) ||
    (DEPENDENCE.test(lead) && !lead.endsWith('.')) ||
    (!mood.imperative && ASIDE_TITLE.test(lead));
  const isCase = scope.bullet && (mood.labelled || (!mood.imperative && /[:：]$/.test(lead)));
  if (scope.loop && withoutLoop(last) !== last.trimStart()) return { ...scope, lead };
  if (doubtful || (isCase && !mood.ban)) return { ...branch(scope, last), lead };
  return {
    ...scope,
    lead,
    ...(clauses.at(-1)?.firm && scope.place === 'topic' && scope.general && { place: 'procedure' }),
  };
}

/** Returns the place that holds for the rest of the section. */
function* inBlocks(
  blocks: readonly RootContent[],
  outer: Scope,
  opensSection: boolean,
): Generator<Passage, SectionRole> {
  let scope = outer;
  let next = outer;
  let ofSteps: Scope | undefined;
  for (const [index, block] of blocks.entries()) {
    if (block.type === 'paragraph' || block.type === 'heading') {
      const clauses = clausesOf(block);
      const first = clauses[0]?.text;
      if (first === undefined) continue;
      // A condition in bold stands as a heading, where a list's item can have none.
      const heads = (index === 0 && opensSection) || (scope.place === 'step' && block.children[0]?.type === 'strong');
      if (heads && opensWithCondition(first)) scope = branch(scope, first);
      // "Then ..." goes on with whatever came before it, a branch too.
      const start = /^then\b/i.test(first) && next.place === 'branch' ? branch(scope) : scope;
      const afterCommand = blocks[index - 1]?.type === 'code' && next.place !== 'branch' && isOrderedFence(next);
      next = introducedBy(clauses, yield* inClauses(clauses, { ...start, afterCommand }));
    } else if (block.type === 'list') {
      // Bullets that are not indented under their step cut a numbered list in two.
      const resumes = (block.start ?? 1) > 1 && blocks[index - 1]?.type === 'list';
      const own = (resumes ? ofSteps : undefined) ?? next;
      if (block.ordered) ofSteps = own;
      const last = yield* inList(block, own);
      // A fence that is not indented under its numbered step still belongs to it.
      next = block.ordered ? last : branch(scope);
    } else if (block.type === 'code') {
      yield* inFence(block, next);
    } else if (block.type === 'html') {
      // Authors wrap their firmest rules in tags of their own.
      const text = /^<([A-Z][A-Z_-]+)>\n([^<]+)<\/\1>/.exec(block.value)?.[2];
      if (text) yield* inClauses(plainClauses(text, lineOf(block) + 1), scope);
    } else if (block.type === 'blockquote') {
      const quoted = HANDOVER.test(next.lead) && /[:：]$/.test(next.lead);
      yield* inBlocks(block.children, quoted ? branch(scope) : { ...next, lead: '' }, true);
    } else if (block.type === 'definition') {
      yield* inClauses(clausesOf(block), branch(scope));
    } else if (block.type === 'table') {
      for (const cell of block.children.flatMap((row) => row.children))
        yield* inClauses(clausesOf(cell), branch(scope));
      next = branch(scope);
    }
  }
  return scope.place;
}

const plainClauses = (value: string, line: number): Clause[] =>
  clausesOf({ type: 'text', value, position: { start: { line, column: 1 }, end: { line, column: 1 } } });

/** What follows is for the agent to write into a file or a message, and not to run. */
const TEMPLATE_LEAD =
  /^(?!.*\b(?:run|execute|using|with (?:this|the following) command)\b)(?:.*\b(?:containing|contents?|that (?:says|reads|contains))\b|(?:write|add|append|include|put|paste|insert|save)\b.*\b(?:this|these|following|below|snippet|section|lines?)\b)/i;

function* inFence(fence: Code, scope: Scope): Generator<Passage> {
  // A line of capitals in a fence is a rule, set apart for force.
  if (!fence.lang && /^[A-Z][A-Z ]{10,200}$/.test(fence.value))
    return yield* inClauses(plainClauses(fence.value, lineOf(fence) + 1), scope);
  // Steps in pseudo-code can be confirmed. Their conditions are not prose, so none is required.
  const items = fence.lang ? [] : [...fence.value.split('\n').entries()].filter(([, text]) => /^\s*\d\. /.test(text));
  for (const [at, text] of items) {
    const line = lineOf(fence) + 1 + at;
    yield* inClauses(plainClauses(text.trim(), line), {
      ...branch(scope),
      loop: false,
      step: line,
      depth: OFF_MAIN_LINE,
    });
  }
  const isOrdered = isOrderedFence(scope) && !TEMPLATE_LEAD.test(withoutNumber(scope.lead));
  yield {
    fence,
    scope: isOrdered ? scope : { ...scope, loop: false, place: scope.place === 'branch' ? 'branch' : 'topic' },
  };
}

/** A fence is an order under a step's title or an imperative. After "This prints:" it is an illustration. */
function isOrderedFence({ place, lead, title }: Scope): boolean {
  const mood = moodOf(lead);
  if (
    mood.ban ||
    NEGATION.test(lead.replace(/\(.*\)/, '')) ||
    (HANDOVER.test(lead.replace(PRODUCT, '')) && !/\brun\b/i.test(lead) && !lead.startsWith(title))
  )
    return false;
  if (lead.replace(/[:：]$/, '') === title) return place === 'step' || isImperative(title) || !FIRST_TITLE.test(title);
  // Outside a step, a lone word such as "Search" labels one entry of a list of commands.
  if (place !== 'step' && /^\w+(?: \(.*\))?$/.test(lead) && !RUN_FIRST.test(lead)) return false;
  return mood.imperative || (place === 'step' && /^to \w+ .*[:：]$/i.test(lead));
}

function* inList(list: List, outer: Scope): Generator<Passage, Scope> {
  const numbered = list.ordered === true;
  const isStep = numbered && (outer.place === 'procedure' || outer.place === 'steps_only');
  let last = outer;
  const steps = list.children.map((item, at) => ({
    number: numbered ? (list.start ?? 1) + at : undefined,
    text: toString(item).slice(0, 2000),
  }));
  const skippable = skippableSteps(isStep ? steps : []);
  for (const [at, item] of list.children.entries()) {
    const { number, text } = steps[at] as NumberedStep;
    const [head, ...rest] = item.children;
    const clauses = head?.type === 'paragraph' ? clausesOf(head) : [];
    const first = clauses[0]?.text ?? '';
    let scope: Scope = { ...outer, place: isStep ? 'step' : outer.place, bullet: !numbered };
    if (numbered) scope.step = lineOf(item);
    if (numbered) scope.title = first.replace(/[:：]$/, '');
    if ((outer.place !== 'branch' || outer.loop) && (isWaived(text) || skippable.has(number))) scope = branch(scope);
    const after = yield* inClauses(clauses, scope);
    // A step's title that hedges, "Tag it (optional).", covers all of the step.
    const inner =
      numbered && !/^\W*ask\b/i.test(first) && isGuarded(first) && clauses[0]?.spans.length === 0
        ? branch(after, first)
        : after;
    last = introducedBy(clauses, inner);
    yield* inBlocks(clauses.length > 0 ? rest : item.children, last, false);
  }
  return last;
}
