// Finds the files, tools, outputs and commands that one clause of running text orders or bans.
import { SCRIPT_FILE } from '../../shell/programs/launchers.js';
import { isSkillFile } from '../../util/paths.js';
import { type Bundle, isScript } from '../bundled-paths.js';
import { type Clause, SPAN, type Span } from '../markdown/clauses.js';
import { mentionsOfCommand } from './from-command.js';
import type { Mention } from '../merge-mentions.js';
import { isVague, outputTarget } from './outputs.js';
import type { Scope } from '../markdown/blocks.js';
import { type SpanContext, passes, spanContextsOf } from './span-context.js';
import { commandsIn } from './shell-text.js';
import { verifies } from './clause-mood.js';
import {
  AVAILABILITY,
  EDIT_VERBS,
  IS_TO_FAIL,
  NEGATION,
  READ_VERBS,
  RUN_VERBS,
  VERIFY_VERBS,
  WRITE_VERBS,
  anyOf,
} from './vocabulary.js';

type Rule = (span: Span, context: SpanContext, bundle: Bundle) => Mention[] | undefined;

const READS = anyOf(READ_VERBS);
const RUNS = anyOf(RUN_VERBS);
const ENDS_IN_RUN = anyOf(RUN_VERBS, 'end');
const WRITES = anyOf(WRITE_VERBS);
const EDITS = anyOf(EDIT_VERBS);
const PLACES = anyOf('put, copy', 'whole');
/** These verbs are as often nouns, so they count only at the start, and with the file as their destination. */
const RECORDS =
  /^\W*(?:document|log|dump|draft) (?:the|your|all|an?|each|every|it|them)\b[^\uFFFC,]{0,60} (?:in|to|into)$/i;
const MATERIAL = /^(?:assets|examples?|references?)\/(?!.*\.md$)|^assets\/|template/i;
const POINTS = anyOf('see, refer to, documented, described, defined, details?, more, reference, 参见, 详见, 参考');
const BY_MEANS_OF = anyOf(
  `${RUN_VERBS}, running, executing, calling, use, using, with, via, through, 使用, 通过, 用`,
  'end',
);
/** "Answer complaints with X" says how, and not that there will be any. */
const FOR_ANY_NUMBER = /^\w+ \w+[^s\W]s (?:with|using)$/i;
const AS_OBJECT = anyOf(`${VERIFY_VERBS}, [:：(（—–-]`, 'end');

/** True when the words before a span hand it to the agent as the means: "run X", "count them with X", "Count: X". */
function isMeans({ before, after }: SpanContext): boolean {
  if (passes(after) && AS_OBJECT.test(before.replace(/ that$/, ''))) return true;
  const bare = before.replace(/(?: (?:the|this|a|bundled|included|following|helper|script|command|tool|MCP))+$/i, '');
  return before === '' || /[:：(（—–]$| -$/.test(before) || BY_MEANS_OF.test(bare) || AS_OBJECT.test(bare);
}

const strengthOf = (context: SpanContext, fits: boolean): Mention['strength'] =>
  context.banned ? 'prohibited' : context.ordered && fits ? 'required' : 'conditional';

function bundledFile(span: Span, context: SpanContext, bundle: Bundle): Mention[] | undefined {
  const target = span.type === 'link' ? bundle.findLinked(span.value) : bundle.find(span.value);
  if (target === undefined) return undefined;
  const { verb, before } = context;
  const at = { target, line: span.line };
  if (isScript(target) && (RUNS.test(verb) || !(READS.test(verb) || MATERIAL.test(target)))) {
    const kind = context.verifying && !context.banned ? 'verification' : 'resource';
    return [{ kind, ...at, strength: strengthOf(context, isMeans(context) || RUNS.test(verb)), action: 'execute' }];
  }
  // A project's file may have the name of the template that it is made from.
  if (!span.value.includes('/') && span.type !== 'link' && (isWritten(context) || context.delivered)) return undefined;
  const used =
    isMeans(context) ||
    /\b(?:from|against|following|copy|fill(?: in| out)?)(?: the)?(?: \w+)?$|(?:template|the schema) (?:in|at)$|填写$/i.test(
      before,
    );
  const pointed = POINTS.test(before || context.lead) && !READS.test(verb);
  const strength = strengthOf(context, !pointed && (READS.test(verb) || (used && !FOR_ANY_NUMBER.test(before))));
  const mayBeCopied = !READS.test(verb) && (MATERIAL.test(target) || !/\.(?:md|txt)$/.test(target));
  return [{ kind: 'resource', ...at, strength, ...(!mayBeCopied && { action: 'read' }) }];
}

/** Every agent has tools like these under names of its own, and may do the same work in its shell. */
const COMMON_TOOL =
  /^(?:read|write|edit|multi_?edit|bash|shell|grep|glob|ls|search|view|skill|(?:read|write|edit|create)_?files?|run_?commands?)$/i;

function tool(span: Span, context: SpanContext): Mention[] | undefined {
  const target = span.value.replace(/^#/, '');
  const called = /^(?:MCP )?(?:tool\b|工具)/.test(context.after) || /\btools?$/.test(context.before);
  const isToolName =
    /^mcp__[\w-]+__[\w-]+$|^[A-Z]\w+:[a-z]+[_-][\w-]+$/.test(target) ||
    (called && /^[A-Z]\w+$|^#\w+$|^[a-z]+(?:_[a-z]+)+$/.test(span.value));
  // Such a name is a tool even when the text does not say so. That tells what the skill asks for, and requires nothing.
  const isLikelyTool =
    /^(?:(?:browser|run_shell)_[a-z_]+|Web(?:Search|Fetch))$/.test(target) ||
    (/\bcall$/i.test(context.before) && context.invited && /^[a-z]+(?:_[a-z]+)+$/.test(target));
  if (!(isToolName || isLikelyTool) || target.length > 100) return undefined;
  return [
    {
      kind: 'tool',
      target,
      line: span.line,
      strength: strengthOf(context, isToolName && isMeans(context) && !COMMON_TOOL.test(target)),
    },
  ];
}

const SOURCE = /\b(?:from|using|based on|per|with|of|for|against|like|matching|following|than|by|on|and)(?: the)?$/i;
const DESTINATION =
  /(?:\b(?:to|into|as|at|in|under|named|called|file|path)(?: the| a| an)?(?: new)?(?: file)?|[:：到至为入])$/i;

function isWritten({ verb, before }: SpanContext): boolean {
  if (RECORDS.test(before)) return true;
  if (PLACES.test(verb))
    return /\b(?:to|into|as)$/i.test(before) || (/^put$/i.test(verb) && /\b(?:in|at)$/i.test(before));
  if (!WRITES.test(verb) && !EDITS.test(verb)) return false;
  const direct = before
    .replace(/(?: (?:the|a|an|new))+$/i, '')
    .toLowerCase()
    .endsWith(verb.toLowerCase());
  if (direct && /^remove$/i.test(verb)) return false;
  return (
    direct ||
    (DESTINATION.test(before) &&
      !SOURCE.test(before) &&
      !/\b(?:wrote|(?:was|were|been) \w+) (?:to|into|in)$/i.test(before) &&
      !/\b(?:(?<!be )\w+ed|template|format|structure|schema|guidelines|rules|instructions) (?:in|at)$/i.test(before))
  );
}

const SCRIPT_WRITES =
  /^(?:this|it|the (?:\w+ )?(?:script|command))(?: \w+)? (?:creates|writes|produces|generates|saves|outputs|will (?:create|write|generate))\b[^,]*$/i;

const RESULT_IS_WRITTEN =
  /^the (?:\w+ )?(?:results?|outputs?|report) (?:is|are|will be) (?:written|saved) (?:to|as|in|at)$/i;
/** "Run X, which writes", "Run X (writes" and "Run X, writing". */
const WHICH_WRITES =
  /(?:(?:\b(?:which|that|it)\b[^,]*? |[(（])(?:creates|writes|produces|generates|saves|outputs)|, (?:creating|writing|producing|generating|saving))\b[^,]*$/i;

/** Undefined unless the text says that a script writes the target. Then true if the skill orders that script run. */
function isWrittenByScript(target: string, context: SpanContext): boolean | undefined {
  const { before, afterRun, afterCommand, ordered } = context;
  if (afterRun && context.afterArrow && !SCRIPT_FILE.test(target)) return ordered;
  if (SOURCE.test(before) || /\b(?:reads|takes|needs)(?: the)?$/.test(before)) return undefined;
  if (SCRIPT_WRITES.test(before) || RESULT_IS_WRITTEN.test(before)) return context.holds && afterCommand;
  return afterRun && WHICH_WRITES.test(before) ? ordered : undefined;
}

function output(span: Span, context: SpanContext): Mention[] | undefined {
  const target = outputTarget(span.value, context.folder);
  if (target === undefined || context.banned) return undefined;
  const at = { kind: 'output', target, line: span.line } as const;
  const firm = (holds: boolean): Mention['strength'] => (holds && !isVague(target) ? 'required' : 'conditional');
  if (context.frozen) return isVague(target) ? [] : [{ ...at, strength: 'prohibited' }];
  const scripted = isWrittenByScript(target, context);
  if (scripted !== undefined) return [{ ...at, strength: firm(scripted), by_script: true }];
  if (context.delivered) return [{ ...at, strength: firm(context.holds) }];
  if (!isWritten(context)) return undefined;
  return [{ ...at, strength: firm(context.ordered), ...(context.afterRun && { by_script: true }) }];
}

function command(span: Span, context: SpanContext, bundle: Bundle): Mention[] | undefined {
  if (span.type === 'link') return undefined;
  if (span.type === 'bare' && span.value.includes('.')) return undefined;
  const announced = ENDS_IN_RUN.test(context.before.replace(/:$/, ''));
  return commandsIn(span.value).flatMap((written, _, all) =>
    mentionsOfCommand(written, bundle, {
      line: span.line,
      strength:
        context.banned && all.length > 1 ? 'conditional' : strengthOf(context, written.certain && isMeans(context)),
      verifying: context.verifying,
      fenced: false,
      announced,
      gathers: context.gathers || !announced,
    }),
  );
}

/** Never required, since the agent may have read the file before, or the project may lack it. */
function projectFile(span: Span, context: SpanContext): Mention[] | undefined {
  const target = /^(?:re-?)?read$/i.test(context.verb) && context.invited ? outputTarget(span.value, '') : undefined;
  if (target === undefined || isVague(target) || isSkillFile(target)) return undefined;
  return [{ kind: 'tool', action: 'read', target, strength: 'conditional', line: span.line }];
}

/** Among words about skills, a hyphenated name may be one. If a run loads it, that confirms the step. */
function namedSkills(clause: Clause, { lead }: Scope): Mention[] {
  if (!/\bskills\b|\binvoke it\b/i.test(`${lead} ${clause.text}`) || NEGATION.test(`${lead} ${clause.text}`)) return [];
  return clause.spans
    .filter(({ value }) => /^(?:[a-z][\w-]{0,40}:)?[a-z][a-z\d]{0,20}(?:-[a-z\d]{1,20}){1,5}$/.test(value))
    .map(({ value, line }) => ({ kind: 'skill', target: value, strength: 'conditional', line }));
}

/** The first rule that knows a span decides what it is. */
const RULES: Rule[] = [bundledFile, tool, output, projectFile, command];

export function mentionsOfClause(clause: Clause, scope: Scope, bundle: Bundle): Mention[] {
  if (clause.spans.length === 0) return [];
  const dispensable = AVAILABILITY.test(clause.text);
  const contexts = spanContextsOf(clause, scope, scope.mustPass === true || verifies(scope.title, clause.text));
  const named = clause.spans.flatMap((span, at): Mention[] => {
    const context = contexts[at];
    if (!context) return [];
    const mentions = RULES.reduce<Mention[] | undefined>(
      (found, rule) => found ?? rule(span, context, bundle),
      undefined,
    );
    const fails = IS_TO_FAIL.test(context.after.split(SPAN)[0] ?? '');
    return (mentions ?? []).map((mention) => ({
      ...mention,
      ...(fails && mention.kind === 'verification' && { fails }),
      invited: context.invited,
      dispensable,
    }));
  });
  return named.length > 0 && named.every(({ kind }) => kind !== 'output')
    ? named
    : [...named, ...namedSkills(clause, scope)];
}
