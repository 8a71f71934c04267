// Filter controls. Each keeps its value in a URL parameter.
import { type ReactNode, useEffect, useState } from 'react';
import type { RunStatus } from '../../../core/model/run-status.js';
import type { AnswerOf } from '../../../pipelines/operations/index.js';
import { type Params, setParams, useParams } from '../data/address.js';
import { useApi } from '../data/api.js';
import { titled } from './format.js';
import { Prose } from './layout.js';

type Option = readonly [value: string, name: string];

export const asOptions = (values: readonly string[]): Option[] =>
  [...new Set(values)].sort().map((value) => [value, value]);

interface ChoiceProps {
  name: string;
  label: string;
  /** The label of the empty choice. */
  any: string;
  options: readonly Option[];
}

export function Choice({ name, label, any, options }: ChoiceProps): ReactNode {
  const value = useParams()[name] ?? '';
  const known = value === '' || options.some(([each]) => each === value);
  return (
    <select
      className={value ? 'field set' : 'field'}
      aria-label={label}
      value={value}
      onChange={({ target }) => setParams({ [name]: target.value })}
    >
      {[['', any], ...(known ? [] : [[value, value]]), ...options].map(([each, shown]) => (
        <option key={each} value={each}>
          {shown}
        </option>
      ))}
    </select>
  );
}

const TYPING_MS = 250;

export function TextFilter({ name, label, tooltip }: { name: string; label: string; tooltip?: string }): ReactNode {
  const value = useParams()[name] ?? '';
  const [draft, setDraft] = useState<string>();
  useEffect(() => {
    if (draft === undefined) return undefined;
    const pause = setTimeout(() => {
      setParams({ [name]: draft }, true);
      setDraft(undefined);
    }, TYPING_MS);
    return () => clearTimeout(pause);
  }, [name, draft]);
  return (
    <input
      type="search"
      className={value ? 'field set' : 'field'}
      aria-label={label}
      placeholder={label}
      title={tooltip}
      size={14}
      value={draft ?? value}
      onChange={({ target }) => setDraft(target.value)}
    />
  );
}

export function useFilter(names: readonly string[]): Params {
  const params = useParams();
  return Object.fromEntries(names.flatMap((name) => (params[name] ? [[name, params[name]]] : [])));
}

/** Shows a filter that only a link sets. */
export function LinkedFilter({ name }: { name: string }): ReactNode {
  const value = useParams()[name];
  return (
    value && (
      <span className="field set linked">
        {titled(name)}: <Prose text={value.replace(/^true$/, 'yes').replace(/^false$/, 'no')} />
      </span>
    )
  );
}

export function ClearFilter({ filter }: { filter: Params }): ReactNode {
  const names = Object.keys(filter);
  const clear = (): void => setParams(Object.fromEntries(names.map((name) => [name, undefined])));
  return (
    names.length > 0 && (
      <button type="button" className="button bare link" onClick={clear}>
        Clear filters
      </button>
    )
  );
}

export function useNames(): { skills: Option[]; agents: Option[]; senders: Option[] } {
  const { data } = useApi<AnswerOf<'overview'>>('/overview');
  return {
    skills: asOptions(data?.by_skill.map(({ skill }) => skill) ?? []),
    agents: asOptions(data?.by_agent.map(({ agent }) => agent) ?? []),
    senders: asOptions(data?.senders ?? []),
  };
}

export function statusFilter(status: RunStatus): Params {
  if (status === 'unchecked') return { verdict: 'ok', adherence: 'unchecked' };
  return status === 'ok' ? { verdict: 'ok', adherence: 'followed' } : { verdict: status };
}

export const SCOPE = ['skill', 'agent', 'project', 'since', 'sender'];

const AGES: Option[] = [
  ['1h', 'Last hour'],
  ['24h', 'Last 24 hours'],
  ['7d', 'Last 7 days'],
  ['30d', 'Last 30 days'],
  ['90d', 'Last 90 days'],
];

export function ScopeFilters({ anySkill = 'All skills' }: { anySkill?: string }): ReactNode {
  const { skills, agents, senders } = useNames();
  const { sender } = useParams();
  return (
    <>
      <Choice name="skill" label="Skill" any={anySkill} options={skills} />
      <Choice name="agent" label="Agent" any="All agents" options={agents} />
      {(senders.length > 0 || sender) && <Choice name="sender" label="Sender" any="All senders" options={senders} />}
      <Choice name="since" label="Period" any="All time" options={AGES} />
      <TextFilter name="project" label="Project" tooltip="A project's path, or its folder's whole name" />
    </>
  );
}
