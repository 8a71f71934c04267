// Turns one record of any profile into events. No state is kept between records, so their order cannot matter.
import { hasPurpose, summaryField } from '../../../core/facts/summaries.js';
import { Rejection } from '../../../core/util/errors.js';
import type { Draft } from '../../../core/model/event.js';
import type { Fact, FactOf } from '../../../core/model/facts.js';
import { stableId } from '../../../core/model/ids.js';
import { fields, integer, text, texts } from '../../../core/util/json.js';
import { folderOf, isSkillFile } from '../../../core/util/paths.js';
import type { ReadContext } from '../../../core/plugin/adapter.js';
import { type Effects, type TracedCall, bundledStep, callOf, effectsOf, identifier, isProcessCall } from './calls.js';
import type { Profile, Shape } from './profile/compile.js';
import { type View, wordOf } from './profile/expressions.js';
import type { FieldName } from './profile/schema.js';
import { unwrapped } from './profile/values.js';
import { type Assertion, assertionsOf } from './skills.js';
import { durationOf, timeOf } from './times.js';

/** What an export held, to explain an import that finds no run. */
export interface ExportCounts {
  records: number;
  /** Whether any record had inputs or metadata. */
  detailed: boolean;
  /** Skill calls and fields without a usable name. */
  nameless: number;
  /** Records whose name alone mentions a skill. */
  nameOnly: number;
  /** Uses of a skill's files. */
  uses: number;
}

export const emptyCounts = (): ExportCounts => ({ records: 0, detailed: false, nameless: 0, nameOnly: 0, uses: 0 });

function idOf(view: View, field: FieldName): string | undefined {
  const id = wordOf(view.get(field)).trim();
  if (/^[\da-f-]{1,64}$/.test(id)) return id;
  if (/^\d([.,]\d+)?E\+\d+$/i.test(id))
    throw new Rejection(`its ${field} was rounded, as spreadsheets do: import the export as it was downloaded`);
  if (/^[\dA-F-]{1,64}$/.test(id)) return id.toLowerCase();
  return id === '' ? undefined : /^[\w.:=+/@-]{1,128}$/.test(id) ? id : stableId(id);
}

const NO_PARENT = /^(0+|undefined|null|none|nan)$/i;
const MILLISECOND = 1_000_000n;

type Result = Pick<FactOf<'tool.completed'>, 'status' | 'exit_code'>;

/** Fields derived from the rest of a call. The key omits them, so that a new import replaces an earlier copy. */
const PROCESS_FIELD = /"(purpose|imports|subagent|question|todo|refused|summaries|may_load)":/;

function factKey(fact: Fact): string {
  const whole = JSON.stringify(fact);
  if (!PROCESS_FIELD.test(whole)) return whole;
  return JSON.stringify(fact, (name, value: unknown) => (PROCESS_FIELD.test(`"${name}":`) ? undefined : value));
}

class RecordReader {
  readonly #view: View;
  readonly #shape: Shape;
  readonly #context: ReadContext<unknown>;
  readonly #base: Omit<Draft, 'key' | 'fact'>;
  readonly #parent: string | undefined;
  readonly #start: bigint | undefined;
  readonly #end: bigint | undefined;

  constructor(view: View, shape: Shape, profile: Profile, context: ReadContext<unknown>) {
    this.#view = view;
    this.#shape = shape;
    this.#context = context;
    const start = timeOf(view, 'start', profile.zone);
    const end = timeOf(view, 'end', profile.zone);
    const duration = end === undefined ? durationOf(view) : undefined;
    this.#start = start ?? end;
    this.#end = end ?? (start === undefined ? undefined : start + (duration ?? 0n));
    const parent = idOf(view, 'parent_id');
    this.#parent = parent === undefined || NO_PARENT.test(parent) ? undefined : parent;

    // A log record has no id, and may belong to no trace.
    const own = shape.is === 'event' ? stableId(parent ?? null, String(start), wordOf(view.get('name'))) : undefined;
    const id = idOf(view, 'span_id') ?? own;
    const trace = idOf(view, 'trace_id') ?? own;
    if (id === undefined) throw new Rejection(`it has no ${shape.is === 'span' ? 'span ' : ''}id`);
    if (trace === undefined) throw new Rejection(`it has no ${shape.is === 'span' ? 'trace' : 'session'} id`);
    this.#base = {
      session_id: trace,
      call_id: id,
      thread_id: idOf(view, 'thread_id'),
      project: text(view.get('project')),
      agent: identifier(view.get('agent')),
      agent_version: identifier(view.get('agent_version')),
    };
  }

  get project(): string | undefined {
    return this.#base.project;
  }

  /** Undefined while the call is under way. */
  result(): Result | undefined {
    if (this.#view.get('denied')) return { status: 'denied' };
    const status = this.#view.get('status');
    const exit_code = integer(wordOf(this.#view.get('exit_code')));
    if (exit_code !== undefined && exit_code >= 0) return { status: exit_code === 0 ? 'ok' : 'failed', exit_code };
    if (status === 'open') return undefined;
    return { status: status === 'failed' || status === 'unknown' ? status : 'ok' };
  }

  /** Two records of one span may each know something that the other lacks, so the key includes the fact. */
  emit(fact: Fact, at: 'start' | 'end', own?: Partial<Draft>): void {
    const { session_id, call_id, thread_id, project, agent, agent_version } = this.#base;
    const time = at === 'start' ? this.#start : this.#end;
    const key = `${session_id}/${thread_id}/${call_id}/${this.#parent}/${factKey(fact)}`;
    if (this.#shape.is !== 'step')
      (fact as FactOf<'span.recorded'>).span = {
        parent_id: this.#parent,
        nanos: Number((time ?? 0n) % MILLISECOND) || undefined,
      };
    const milliseconds = time === undefined ? undefined : Number(time / MILLISECOND);
    const draft = { key, fact, session_id, call_id, thread_id, project, agent, agent_version, time: milliseconds };
    this.#context.emit(own ? { ...draft, ...own } : draft);
  }

  #asserted({ skill, by }: Assertion): Pick<FactOf<'skill.requested'>, 'skill' | 'asserted_by' | 'service'> {
    return { skill, asserted_by: by, service: identifier(text(this.#view.get('service'))?.trim()) };
  }

  /** `file` is the SKILL.md that was read, where a vendor took that for a load. */
  load(assertion: Assertion, isCall: boolean, file?: string): void {
    const asserted = this.#asserted(assertion);
    const status = this.result()?.status;
    const mode = file ? 'instruction_read' : isCall ? 'tool' : 'unknown';
    if (status === undefined && !file) this.emit({ type: 'skill.requested', ...asserted }, 'start');
    else if (status !== 'failed' && status !== 'denied')
      this.emit({ type: 'skill.activated', ...asserted, mode, dir: file && folderOf(file) }, 'start');
    else {
      const error = file ? 'unreadable' : assertion.skill === undefined ? 'malformed' : 'error';
      this.emit({ type: 'skill.failed', ...asserted, mode, reason: status === 'denied' ? status : error }, 'start');
    }
  }

  label(assertion: Assertion): void {
    this.emit({ type: 'skill.activated', ...this.#asserted(assertion), mode: 'unknown', label: 'span' }, 'start');
  }

  /** Every span of a trace may repeat its tags, and they make one event. */
  tag({ skill, by }: Assertion): void {
    const fact: Fact = { type: 'skill.activated', skill, asserted_by: by, mode: 'unknown', label: 'trace', span: {} };
    const key = `${this.#base.session_id}/${by}/${skill}`;
    this.emit({ type: 'span.recorded' }, 'start', { key, fact, call_id: undefined, grade: 'derived' });
  }

  /** What the call's output says: who refused it, or what a runner's summary was. */
  #outputFacts(
    status: Result['status'],
    steps: Effects['steps'],
  ): Pick<FactOf<'tool.completed'>, 'refused' | 'summaries'> {
    if (status === 'denied') return this.#view.get('refused') ? { refused: true } : {};
    if (!hasPurpose(steps)) return {};
    const output = unwrapped(this.#view.get('output'));
    const { stdout, stderr, output: printed, content } = fields(output);
    return summaryField(texts([output, stdout, stderr, printed, content]).join('\n'));
  }

  tool(
    { tool, steps, opaque, cwd_assumed, subagent, question, todo, may_load }: Effects,
    skill: string | undefined,
  ): void {
    const result = this.result();
    const [child_thread_id] = this.subagents();
    this.emit(
      { type: 'tool.started', tool, steps, opaque, cwd_assumed, skill, subagent, question, todo, may_load },
      'start',
    );
    if (result)
      this.emit(
        {
          type: 'tool.completed',
          status: result.status,
          exit_code: result.exit_code,
          child_thread_id,
          ...this.#outputFacts(result.status, steps),
        },
        'end',
      );
  }

  subagents(): string[] {
    const given = this.#view.get('subagents');
    if (given === undefined) return [];
    const ids = [given].flat().flatMap((id) => text(id) ?? []);
    for (const thread_id of ids)
      this.emit({ type: 'thread.started', parent_thread_id: this.#base.thread_id }, 'end', {
        key: `${this.#base.session_id}/${thread_id}`,
        thread_id,
        call_id: undefined,
      });
    return ids;
  }

  plain(): void {
    const view = this.#view;
    const kind = view.get('kind');
    if (kind === 'model') {
      const fact: Fact = {
        type: 'model.responded',
        response_id: idOf(view, 'response_id') ?? `${this.#base.thread_id ?? ''}${this.#base.call_id}`,
        model: identifier(view.get('model')),
        input_tokens: integer(wordOf(view.get('input_tokens'))),
        cached_tokens: integer(wordOf(view.get('cached_tokens'))),
        output_tokens: integer(wordOf(view.get('output_tokens'))),
      };
      this.emit(fact, 'start', this.#shape.is === 'step' ? { call_id: undefined } : undefined);
    } else if (kind === 'request' && this.#base.thread_id === undefined) {
      const prompt = text(view.get('prompt'));
      const fact: Fact = { type: 'turn.started', prompt_hash: prompt && this.#context.hashPrompt(prompt) };
      this.emit({ type: 'turn.started' }, 'start', { fact, call_id: undefined });
    } else if (this.#shape.is === 'span') this.emit({ type: 'span.recorded', ...this.result() }, 'end');
  }
}

function readCall(reader: RecordReader, view: View, call: TracedCall, named: readonly Assertion[]): void {
  const effects = effectsOf(call, reader.project);
  const skillFile = named.length > 0 ? effects.steps?.flatMap((step) => step.reads ?? []).find(isSkillFile) : undefined;
  const use = named.find(({ role }) => role === 'use');
  const load = named.find(({ role }) => role === 'load');
  const label = named.find(({ role }) => role === 'label');
  const marked = load ?? label;
  if (!use && marked && skillFile) return reader.load(marked, true, skillFile);
  if (!use && load && (!call.effect || isProcessCall(call))) return reader.load(load, true);
  // A command or a file tool that bears the skill's name works for the skill. It does not load it.
  const bundled = use && !effects.steps && bundledStep(view);
  const skill = (use ?? load)?.skill;
  if (label && !use) reader.label(label);
  reader.tool(bundled ? { tool: call.tool, steps: [bundled] } : effects, skill);
}

const isDetailed = (view: View): boolean => view.attributes.size > 0 || view.get('input') !== undefined;

export function readRecord(
  view: View,
  shape: Shape,
  profile: Profile,
  context: ReadContext<unknown>,
  counts: ExportCounts,
): void {
  if (shape.counted) counts.records++;
  counts.detailed ||= shape.counted && (shape.is === 'step' || isDetailed(view));
  if (shape.is === 'header' || view.get('kind') === 'skip') return;
  const reader = new RecordReader(view, shape, profile, context);
  const call = shape.is === 'event' ? undefined : callOf(view, profile);
  const assertions = assertionsOf(view, call, profile);
  const named = assertions.filter(({ skill }) => skill !== undefined);
  if (named.length === 0 && assertions.length > 0) counts.nameless++;
  if (assertions.length === 0 && /skill/i.test(wordOf(view.get('name')))) counts.nameOnly++;
  if (named.some(({ role }) => role === 'use')) counts.uses++;

  for (const tag of named) if (tag.role === 'tag') reader.tag(tag);
  const own = named.filter(({ role }) => role !== 'tag');
  const [first] = own;
  if (call?.effect === 'skill' && first?.role !== 'use')
    return reader.load(own.find(({ role }) => role === 'load') ?? first ?? (assertions.at(-1) as Assertion), true);
  if (call) return readCall(reader, view, call, own);
  if (first?.role === 'use') return reader.tool({ steps: [bundledStep(view) ?? {}] }, first.skill);
  if (first?.role === 'load') return reader.load(first, false);
  if (first) reader.label(first);
  if (shape.is === 'step') reader.subagents();
  if (shape.counted) reader.plain();
}
