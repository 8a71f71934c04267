// Splits a skill into sections, and decides which of them every run passes through.
import type { Root, RootContent } from 'mdast';
import { toString } from 'mdast-util-to-string';
import { onlyInsists } from '../prose/emphasis.js';
import { type Clause, clausesOf, lineOf } from './clauses.js';
import { skippableSteps } from './jumps.js';
import { type Tag, tagOf } from './tags.js';
import {
  isGuarded,
  isImperative,
  isNumbered,
  isWaived,
  opensWithCondition,
  undecorated,
  withoutNumber,
  withoutOpeners,
} from '../prose/clause-mood.js';
import {
  ASIDE_TITLE,
  CASES_TITLE,
  CATALOG_TITLE,
  OUTPUT_TITLE,
  PLAIN_TITLE,
  PROCEDURE_TITLE,
  CHECK_TITLE,
  FIRST_TITLE,
  LAST_TITLE,
  SUMMARY_TITLE,
} from '../prose/vocabulary.js';

export interface Section {
  title: string;
  titleClauses: Clause[];
  depth: number;
  line: number;
  blocks: RootContent[];
  sections: Section[];
}

/**
 * `step`: a step that every run takes. `procedure`: the text around such steps. `steps_only`: a topic whose numbered
 * steps are the skill's one procedure. `topic`: guidance that a run may or may not need. `branch`: under a condition.
 */
export type SectionRole = 'step' | 'procedure' | 'steps_only' | 'topic' | 'branch';

const ANNOUNCES_STEPS = /\bfollow (?:these|the following|the) steps\b|\b(?:use|follow) this workflow\b/i;
const NAMED_STEP = /^(?:step|phase|stage) \d/i;
const IN_ORDER =
  /\b(?:complete|do|follow|perform|work through)\b.{0,40}\bin (?:this |that |strict )?(?:order|sequence)\b/i;
/** A skill with more topics than this is a handbook, and its one list of steps is one topic of many. */
const MAX_TOPICS = 7;
const BOLD_STEP = 7;
const BOLD_LABEL = 8;

/** Authors use bold paragraphs as headings below the real ones. */
function depthOf(block: RootContent): number | undefined {
  if (block.type === 'heading') return block.depth;
  if (block.type !== 'paragraph' || block.children[0]?.type !== 'strong') return undefined;
  const [bold, ...rest] = block.children;
  if (isNumbered(toString(bold))) return BOLD_STEP;
  return /^[:：]?$/.test(toString(rest).trim()) && !/[.!。]$/.test(toString(bold)) ? BOLD_LABEL : undefined;
}

const sectionAt = (block: RootContent, title: string, depth: number, titleClauses: Clause[] = []): Section => ({
  title,
  titleClauses,
  depth,
  line: lineOf(block),
  blocks: [],
  sections: [],
});

/** In `<instructions>` followed by `## Steps`, the headings say it all. */
const onlyWraps = ({ title }: Tag, next: RootContent | undefined): boolean =>
  next?.type === 'heading' && next.depth <= 2 && !ASIDE_TITLE.test(title) && !isGuarded(title);

export function outlineOf(tree: Root): Section {
  const root: Section = { title: '', titleClauses: [], depth: 0, line: 0, blocks: [], sections: [] };
  let open = [root];
  /** For each open tag, the sections that its end returns to, and its own, which no heading ends. */
  const tags: { before: Section[]; own?: Section }[] = [];
  for (const [at, block] of tree.children.entries()) {
    const [depth, tag] = [depthOf(block), tagOf(block)];
    const isEnded = (section = root): boolean =>
      depth !== undefined && section.depth >= depth && !tags.some(({ own }) => own === section);
    while (isEnded(open.at(-1))) open.pop();
    const parent = open.at(-1) ?? root;
    if (tag?.closes) {
      open = tags.pop()?.before ?? open;
    } else if (tag) {
      const own = onlyWraps(tag, tree.children[at + 1])
        ? undefined
        : sectionAt(block, tag.title, Math.max(2, parent.depth + 1));
      tags.push({ before: [...open], own });
      if (own) for (const list of [parent.sections, open]) list.push(own);
    } else if (depth === undefined) {
      parent.blocks.push(block);
    } else if (block.type === 'heading' && root.sections.length === 0 && root.title === '' && isSkillTitle(block)) {
      root.title = toString(block);
    } else {
      const titleClauses = clausesOf(block);
      const title = (titleClauses[0]?.text ?? '').replace(/[:：]$/, '');
      const section = sectionAt(block, title, depth, titleClauses);
      parent.sections.push(section);
      open.push(section);
    }
  }
  adoptSteps(root);
  return root;
}

/** A procedure that only announces its steps ("Phase 1: ...") owns them, though a heading has come between. */
function adoptSteps({ sections }: Section): void {
  for (const [at, section] of sections.entries()) {
    const next = sections[at + 1];
    const firstStep = /^(?:step|phase|stage) 1\b/i.exec(next?.sections[0]?.title ?? '')?.[0];
    if (!next || !firstStep || !isProcedure(section) || hasSteps(section) || isProcedure(next)) continue;
    if (toString(section.blocks).includes(firstStep))
      section.sections = section.sections.concat(next.sections.splice(0));
  }
}

const isSkillTitle = (heading: RootContent): boolean =>
  heading.type === 'heading' && heading.depth === 1 && !isNumbered(toString(heading));

const nameOf = (section: Section): string => withoutNumber(section.title);

/** "How it works" describes, unless its parts are steps that order something. */
const explainsSteps = ({ title, sections }: Section): boolean =>
  /^how it works$/i.test(title) &&
  sections.some((inner) => /^(?:step|phase) \d/i.test(inner.title) && isImperative(nameOf(inner)));

/** "When asked for X, follow these steps" names the skill's trigger, unless other requests have a section too. */
function isOneCase({ blocks: [first] }: Section, siblings: Section[]): boolean {
  return (
    first?.type === 'paragraph' &&
    opensWithCondition(toString(first).slice(0, 400)) &&
    siblings.some(({ title, sections }) => CASES_TITLE.test(title) && sections.some(({ depth }) => depth < BOLD_STEP))
  );
}

function isBranch(section: Section): boolean {
  const name = nameOf(section);
  const isOrder = isNumbered(section.title) && isImperative(name);
  return (
    isGuarded(name.replace(/^(?:suggest|propose|recommend|offer)\b/i, '')) ||
    /\bonly\b/i.test(name) ||
    /^(?:step |phase )?\d+(?:\.\d+)?[a-z]\b/i.test(section.title) ||
    (!isOrder && !explainsSteps(section) && ASIDE_TITLE.test(withoutOpeners(name))) ||
    (isNumbered(section.title) &&
      section.blocks.some((block) => block.type === 'paragraph' && isWaived(toString(block))))
  );
}

/** A plural at the end says what a title is about: "Execution commands" lists, "Setup steps" orders. */
const isCatalog = ({ title }: Section): boolean =>
  CATALOG_TITLE.test(PROCEDURE_TITLE.test(title) ? (/\b\w+s$/.exec(title)?.[0] ?? '') : title);

const isProcedure = (section: Section): boolean =>
  explainsSteps(section) || (!isNumbered(section.title) && PROCEDURE_TITLE.test(section.title) && !isCatalog(section));

function hasSteps(section: Section): boolean {
  return (
    section.blocks.some(
      (block) =>
        block.type === 'list' &&
        block.ordered &&
        block.children.some((item) => isImperative(toString(item).slice(0, 200))),
    ) || section.sections.some((inner) => isNumbered(inner.title) || hasSteps(inner))
  );
}

/** Numbered headings also count off features and principles. Steps say so, or are mostly orders. */
function areSteps(numbered: Section[], parent: Section): boolean {
  const orders = numbered.filter((section) => isImperative(nameOf(section)) || !/^\d/.test(undecorated(section.title)));
  return (
    isProcedure(parent) ||
    isNumbered(parent.title) ||
    orders.length * 2 >= numbered.length ||
    numbered.some((section) => /prereq/i.test(section.title))
  );
}

/** One procedure may run through several sections: the opening says so, or the numbers go on from one to the next. */
const chainsSections = ({ blocks, sections }: Section): boolean =>
  (!blocks.some(({ type }) => type === 'list') && ANNOUNCES_STEPS.test(toString(blocks))) ||
  sections.some(({ blocks: [first] }) => first?.type === 'list' && (first.start ?? 1) > 1);

const isOnly = (section: Section, all: Section[]): boolean => all.every((other) => other === section);

/** "Workflow" is the procedure. "Workflow for merging forms" is one only where nothing else has steps. */
function isTheProcedure(section: Section, rivals: Section[], withSteps: Section[]): boolean {
  const name = nameOf(section);
  const standsOut = name.split(' ').length <= 2 || section.sections.some((inner) => isNumbered(inner.title));
  const phased = rivals.filter(({ sections }) => sections.filter(({ title }) => NAMED_STEP.test(title)).length > 1);
  if (phased.length === 1 && phased[0] === section) return true;
  return PLAIN_TITLE.test(name) || (isOnly(section, rivals) && (standsOut || isOnly(section, withSteps)));
}

/** What comes before the steps, what they deliver, and how that is checked. */
const framesSteps = (section: Section): boolean =>
  [FIRST_TITLE, OUTPUT_TITLE, CHECK_TITLE, LAST_TITLE, SUMMARY_TITLE].some((title) => title.test(nameOf(section)));

/** Whether the section opens by saying that it must never be skipped. */
const insists = ({ blocks: [first] }: Section): boolean =>
  first?.type === 'paragraph' &&
  toString(first)
    .slice(0, 200)
    .split(/(?<=[.!])\s+/)
    .every(onlyInsists);

/** Whether the section opens by saying that its list must be followed in order. */
const ordersItsList = ({ blocks: [first, second] }: Section): boolean =>
  first?.type === 'paragraph' &&
  second?.type === 'list' &&
  second.ordered === true &&
  IN_ORDER.test(toString(first).slice(0, 300)) &&
  !opensWithCondition(toString(first).slice(0, 300));

const numberOf = ({ title }: Section): number | undefined =>
  isNumbered(title) ? Number(/\d+/.exec(title)?.[0] ?? Number.NaN) : undefined;

const textOf = ({ blocks, sections }: Section): string =>
  [...blocks.filter(({ type }) => type !== 'code').map((block) => toString(block)), ...sections.map(textOf)].join('\n');

export function placesUnder(parent: Section, place: SectionRole): SectionRole[] {
  const open = parent.sections.filter((section) => !isBranch(section));
  const numbered = open.filter((section) => isNumbered(section.title));
  const procedures = open.filter(isProcedure);
  const withSteps = open.filter((section) => !isCatalog(section) && hasSteps(section));
  const stepped = areSteps(numbered, parent);
  const rivals = parent.sections.filter((section) => isProcedure(section) && hasSteps(section));
  const isOneSequence = procedures.length + numbered.length === 0 && chainsSections(parent);
  const skippable = skippableSteps(
    parent.sections.map((section) => ({ number: numberOf(section), text: textOf(section) })),
  );
  const isOpen = new Set(open.filter((section) => !skippable.has(numberOf(section))));

  return parent.sections.map((section): SectionRole => {
    if (place === 'branch' || !isOpen.has(section)) return 'branch';
    if (insists(section)) return 'step';
    if (place === 'topic') return 'topic';
    if (parent.depth === 0 && !isNumbered(section.title) && ordersItsList(section)) return 'procedure';
    if (isNumbered(section.title)) return stepped ? 'step' : 'topic';
    // A step's parts that are titled `list`, `create` and so on are the cases of a subcommand.
    if (place === 'step' && /^[a-z-]+$/.test(section.title)) return 'topic';
    if (place === 'step') return PLAIN_TITLE.test(nameOf(section)) || isImperative(section.title) ? 'step' : 'topic';
    if (isProcedure(section) && isOneCase(section, parent.sections)) return 'branch';
    // Among a section's parts, a "Full review workflow" that has no steps is one recipe of several.
    const isRecipe = parent.depth > 0 && open.length > 1 && !hasSteps(section) && !PLAIN_TITLE.test(nameOf(section));
    if (isProcedure(section)) return !isRecipe && isTheProcedure(section, rivals, withSteps) ? 'procedure' : 'topic';
    if (parent.depth === 0 ? framesSteps(section) : CHECK_TITLE.test(nameOf(section))) return 'procedure';
    if (isCatalog(section)) return 'topic';
    // Bold labels divide a procedure that has no numbered steps into its phases.
    const isPhase = section.depth === BOLD_LABEL && numbered.length === 0 && !hasSteps({ ...parent, sections: [] });
    if (isPhase && place === 'procedure' && (isProcedure(parent) || LAST_TITLE.test(nameOf(parent))))
      return 'procedure';
    if (/^quick ?start$/i.test(nameOf(section))) return 'steps_only';
    const isOnlyProcedure =
      withSteps.length === 1 &&
      withSteps[0] === section &&
      open.length <= MAX_TOPICS &&
      procedures.length + numbered.length === 0;
    return isOnlyProcedure || isOneSequence ? 'steps_only' : 'topic';
  });
}
