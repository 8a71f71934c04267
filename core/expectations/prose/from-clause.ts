// What one clause of running text orders or bans.
import { SCRIPT_FILE } from '../../shell/programs/launchers.js';
import { type Bundle, isScript } from '../bundled-paths.js';
import type { Clause, Span } from '../markdown/clauses.js';
import { mentionsOfCommand } from './from-command.js';
import type { Mention } from '../../skills/expectations/mention.js';
import { isVague, outputTarget } from './outputs.js';
import type { Scope } from '../markdown/blocks.js';
import { type Reading, readingsOf } from './span-context.js';
import { commandsIn } from './shell-text.js';
import { verifies } from './clause-mood.js';
import { AVAILABILITY, EDIT_VERBS, READ_VERBS, RUN_VERBS, VERIFY_VERBS, WRITE_VERBS, anyOf } from './vocabulary.js';

type Rule = (span: Span, reading: Reading, bundle: Bundle) => Mention[] | undefined;

const READS = anyOf(READ_VERBS);
const RUNS = anyOf(RUN_VERBS);
const ENDS_IN_RUN = anyOf(RUN_VERBS, 'end');
const WRITES = anyOf(WRITE_VERBS);
const EDITS = anyOf(EDIT_VERBS);
const PLACES = anyOf('put, copy', 'whole');
const MATERIAL = /^(?:assets|examples?|references?)\/(?!.*\.md$)|^assets\/|template/i;
const POINTS = anyOf('see, refer to, documented, described, defined, details?, more, reference, 参见, 详见, 参考');
const BY_MEANS_OF = anyOf(
  `${RUN_VERBS}, running, executing, calling, use, using, with, via, through, 使用, 通过, 用`,
  'end',
);
const AS_OBJECT = anyOf(`${VERIFY_VERBS}, [:：(（—–-]`, 'end');

/** True when the words before a span hand it to the agent as the means: "run X", "count them with X", "Count: X". */
function isMeans({ before, after }: Reading): boolean {
  if (/^(?:passes|exits 0)\b/.test(after) && AS_OBJECT.test(before.replace(/ that$/, ''))) return true;
  const bare = before.replace(/(?: (?:the|this|a|bundled|included|following|helper|script|command|tool|MCP))+$/i, '');
  return before === '' || /[:：(（—–]$| -$/.test(before) || BY_MEANS_OF.test(bare) || AS_OBJECT.test(bare);
}

const strengthOf = (reading: Reading, fits: boolean): Mention['strength'] =>
  reading.banned ? 'prohibited' : reading.ordered && fits ? 'required' : 'conditional';

function bundledFile(span: Span, reading: Reading, bundle: Bundle): Mention[] | undefined {
  const target = span.type === 'link' ? bundle.findLinked(span.value) : bundle.find(span.value);
  if (target === undefined) return undefined;
  const { verb, before } = reading;
  const at = { target, line: span.line };
  if (isScript(target) && (RUNS.test(verb) || !(READS.test(verb) || MATERIAL.test(target)))) {
    const kind = reading.verifying && !reading.banned ? 'verification' : 'resource';
    return [{ kind, ...at, strength: strengthOf(reading, isMeans(reading) || RUNS.test(verb)), action: 'execute' }];
  }
  // A project's file may have the name of the template that it is made from.
  if (!span.value.includes('/') && span.type !== 'link' && (isWritten(reading) || reading.delivered)) return undefined;
  const used =
    isMeans(reading) ||
    /\b(?:from|against|following|copy|fill(?: in| out)?)(?: the)?(?: \w+)?$|(?:template|the schema) (?:in|at)$|填写$/i.test(
      before,
    );
  const pointed = POINTS.test(before || reading.lead) && !READS.test(verb);
  const strength = strengthOf(reading, !pointed && (READS.test(verb) || used));
  const mayBeCopied = !READS.test(verb) && (MATERIAL.test(target) || !/\.(?:md|txt)$/.test(target));
  return [{ kind: 'resource', ...at, strength, ...(!mayBeCopied && { action: 'read' }) }];
}

/** Every agent has tools like these under names of its own, and may do the same work in its shell. */
const COMMON_TOOL =
  /^(?:read|write|edit|multi_?edit|bash|shell|grep|glob|ls|search|view|skill|(?:read|write|edit|create)_?files?|run_?commands?)$/i;

function tool(span: Span, reading: Reading): Mention[] | undefined {
  const target = span.value.replace(/^#/, '');
  const called = /^(?:MCP )?(?:tool\b|工具)/.test(reading.after) || /\btools?$/.test(reading.before);
  const isToolName =
    /^mcp__[\w-]+__[\w-]+$|^[A-Z]\w+:[a-z]+[_-][\w-]+$/.test(target) ||
    (called && /^[A-Z]\w+$|^#\w+$|^[a-z]+(?:_[a-z]+)+$/.test(span.value));
  // Such a name is a tool even when the text does not say so. That tells what the skill asks for, and requires nothing.
  const isLikelyTool = /^(?:browser|run_shell)_[a-z_]+$/.test(target);
  if (!(isToolName || isLikelyTool) || target.length > 100) return undefined;
  return [
    {
      kind: 'tool',
      target,
      line: span.line,
      strength: strengthOf(reading, isToolName && isMeans(reading) && !COMMON_TOOL.test(target)),
    },
  ];
}

const SOURCE = /\b(?:from|using|based on|per|with|of|for|against|like|matching|following|than|by|on|and)(?: the)?$/i;
const DESTINATION =
  /(?:\b(?:to|into|as|at|in|under|named|called|file|path)(?: the| a| an)?(?: new)?(?: file)?|[:：到至为入])$/i;

function isWritten({ verb, before }: Reading): boolean {
  if (PLACES.test(verb))
    return /\b(?:to|into|as)$/i.test(before) || (/^put$/i.test(verb) && /\b(?:in|at)$/i.test(before));
  if (!WRITES.test(verb) && !EDITS.test(verb)) return false;
  const direct = before
    .replace(/(?: (?:the|a|an|new))+$/i, '')
    .toLowerCase()
    .endsWith(verb.toLowerCase());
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

/** Undefined unless the words say that a script writes it. Then true if that script has been ordered run. */
function isWrittenByScript(target: string, reading: Reading): boolean | undefined {
  const { before, afterRun, afterCommand, ordered } = reading;
  if (afterRun && reading.afterArrow && !SCRIPT_FILE.test(target)) return ordered;
  if (SOURCE.test(before) || /\b(?:reads|takes|needs)(?: the)?$/.test(before)) return undefined;
  if (SCRIPT_WRITES.test(before) || RESULT_IS_WRITTEN.test(before)) return reading.holds && afterCommand;
  return afterRun && WHICH_WRITES.test(before) ? ordered : undefined;
}

function output(span: Span, reading: Reading): Mention[] | undefined {
  const target = outputTarget(span.value, reading.folder);
  if (target === undefined || reading.banned) return undefined;
  const at = { kind: 'output', target, line: span.line } as const;
  const firm = (holds: boolean): Mention['strength'] => (holds && !isVague(target) ? 'required' : 'conditional');
  if (reading.frozen) return isVague(target) ? [] : [{ ...at, strength: 'prohibited' }];
  const scripted = isWrittenByScript(target, reading);
  if (scripted !== undefined) return [{ ...at, strength: firm(scripted), by_script: true }];
  if (reading.delivered) return [{ ...at, strength: firm(reading.holds) }];
  if (!isWritten(reading)) return undefined;
  return [{ ...at, strength: firm(reading.ordered), ...(reading.afterRun && { by_script: true }) }];
}

function command(span: Span, reading: Reading, bundle: Bundle): Mention[] | undefined {
  if (span.type === 'link') return undefined;
  if (span.type === 'bare' && span.value.includes('.')) return undefined;
  return commandsIn(span.value).flatMap((written, _, all) =>
    mentionsOfCommand(written, bundle, {
      line: span.line,
      strength:
        reading.banned && all.length > 1 ? 'conditional' : strengthOf(reading, written.certain && isMeans(reading)),
      verifying: reading.verifying,
      fenced: false,
      announced: ENDS_IN_RUN.test(reading.before),
    }),
  );
}

/** The first rule that knows a span decides what it is. */
const RULES: Rule[] = [bundledFile, tool, output, command];

export function mentionsOfClause(clause: Clause, scope: Scope, bundle: Bundle): Mention[] {
  if (clause.spans.length === 0) return [];
  const dispensable = AVAILABILITY.test(clause.text);
  const readings = readingsOf(clause, scope, scope.mustPass === true || verifies(scope.title, clause.text));
  return clause.spans.flatMap((span, at) => {
    const reading = readings[at];
    if (!reading) return [];
    const mentions = RULES.reduce<Mention[] | undefined>(
      (found, rule) => found ?? rule(span, reading, bundle),
      undefined,
    );
    return (mentions ?? []).map((mention) => ({ ...mention, invited: reading.invited, dispensable }));
  });
}
