// `sri tail`: prints events and verdicts as the service stores them.
import type { Event } from '../../../../core/model/event.js';
import type { Fact } from '../../../../core/model/facts.js';
import { shortRunId } from '../../../../core/model/short-ids.js';
import { projectPath } from '../../../../core/util/paths.js';
import { headlineOf } from '../../../../core/model/run-status.js';
import type { Run } from '../../../../core/model/run.js';
import { currentHost, stateFolder } from '../../../../core/plugin/host.js';
import { describeStep } from '../../../../core/shell/shape.js';
import type { Change } from '../../../../pipelines/service/change-feed.js';
import { callService } from '../../../api/control-client.js';
import type { GlobalOptions } from '../../options.js';
import { lookOf } from '../../render/words.js';
import { color, note, plain, print } from '../../terminal.js';

const clockOf = (time: number): string => color.dim(new Date(time).toTimeString().slice(0, 8));

function describeFact(fact: Fact, project: string | null): string {
  const shorten = (path: string): string => projectPath(path, project);
  const steps = ('steps' in fact && fact.steps) || [];
  const words = [
    'tool' in fact && fact.tool,
    steps
      .map((step) =>
        step.program
          ? describeStep(step, shorten)
          : [...(step.reads ?? []), ...(step.writes ?? [])].map(shorten).join(' '),
      )
      .join('; '),
    'skill' in fact && fact.type !== 'model.responded' && fact.skill,
    'model' in fact && fact.model,
    'path' in fact && fact.path,
    'reason' in fact && fact.reason,
    'status' in fact && fact.status !== 'unknown' && fact.status,
    'exit_code' in fact && fact.exit_code && `(exit ${fact.exit_code})`,
  ];
  return words.filter(Boolean).join(' ');
}

const eventLine = ({ time, agent, channel, fact, project }: Event): string =>
  `${clockOf(time)} ${color.dim(plain(`${agent} ${channel}`).padEnd(22))} ${fact.type.padEnd(18)} ${plain(describeFact(fact, project))}`.trimEnd();

function runLine(run: Run): string {
  const { mark, paint } = lookOf(run);
  const verdict =
    run.outcome.reported === 'open' ? headlineOf(run).replace('incomplete', 'under way') : headlineOf(run);
  return `${clockOf(Date.now())} ${paint(mark)} ${shortRunId(run.id)} ${color.bold(plain(run.skill))} ${paint(verdict)}`;
}

/** With --json, prints one JSON value on each line. */
export async function tail(options: GlobalOptions & { runs?: boolean }): Promise<void> {
  const printed = new Map<string, string>();
  const show = (change: Change): void => {
    if ('event' in change) {
      if (!options.runs) print(options.json ? JSON.stringify({ event: change.event }) : eventLine(change.event));
      return;
    }
    const { run } = change;
    const state = `${headlineOf(run)} ${run.first_boundary} ${run.outcome.reported}`;
    if (printed.get(run.id) !== state) print(options.json ? JSON.stringify({ run }) : runLine(run));
    printed.set(run.id, state);
  };
  const changes = (page: Change[]): void => {
    if (page.length === 0) note('Waiting for events. Ctrl-C ends this.');
    for (const change of page) show(change);
  };
  await callService(stateFolder(currentHost()), 'tail', {}, { changes });
  note('The service has stopped.');
}
