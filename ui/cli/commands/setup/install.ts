// `sri install` and `sri uninstall`: show the planned changes to the agents' settings, ask, then apply them.
import fs from 'node:fs';
import { applyChange } from '../../../../core/install/write.js';
import { UserError } from '../../../../core/util/errors.js';
import { currentHost, stateFolder } from '../../../../core/plugin/host.js';
import type { FileChange } from '../../../../core/plugin/installer.js';
import { buildSender, senderArgv, senderFile, senderFiles } from '../../../../pipelines/hooks/build-sender.js';
import { type AgentPlan, chooseAgents, planFor } from '../../../../pipelines/hooks/install-plan.js';
import { loadAgents } from '../../agents.js';
import { confirm } from '../../confirm.js';
import type { GlobalOptions } from '../../options.js';
import { findService } from '../../service/find.js';
import { color, note, plain, print, printJson, wrap } from '../../terminal.js';

type Options = GlobalOptions & { agent?: string[]; dryRun?: boolean; yes?: boolean };
type Step = [action: string, path: string, detail?: string];

const actionOf = ({ before, after }: FileChange): string =>
  before === undefined ? 'create' : after === undefined ? 'delete' : 'change';

const stepsOf = ({ changes }: AgentPlan): Step[] => changes.map((each) => [actionOf(each), each.path, each.summary]);

/** With --json, the plan goes to stderr, so that the user sees it before the question. */
const say = ({ json }: Options, ...lines: string[]): void => (json ? note(lines.join('\n')) : print(...lines));

function showSteps(options: Options, title: string, steps: readonly Step[]): void {
  const lines = steps.map(([action, file, detail]) =>
    plain(`  ${action.padEnd(6)}  ${file}${detail ? `  (${detail})` : ''}`),
  );
  say(options, options.json ? title : color.bold(title), ...(lines.length > 0 ? lines : ['  nothing to change']), '');
}

/** One agent's unwritable file does not stop the others. Returns the backups. */
function apply(plans: readonly AgentPlan[]): string[] {
  const backups: string[] = [];
  for (const plan of plans) {
    try {
      for (const change of plan.changes) backups.push(applyChange(change) ?? '');
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      plan.refusal = error;
    }
  }
  return backups.filter(Boolean);
}

function finish(options: Options, plans: readonly AgentPlan[], backups: string[], closing: string, more: object): void {
  const refused = plans.filter((plan) => plan.refusal);
  if (options.json) {
    const agents = plans.map(({ agent, changes, notes, refusal }) => ({
      agent: agent.name,
      changes: changes.map((change) => ({ action: actionOf(change), path: change.path, summary: change.summary })),
      notes,
      error: refusal?.message ?? null,
    }));
    printJson({ dry_run: Boolean(options.dryRun), agents, backups, ...more });
  } else {
    const notes = plans.flatMap((plan) =>
      plan.refusal ? [] : plan.notes.map((each) => `${plan.agent.title}: ${each}`),
    );
    const last = options.dryRun ? 'Nothing was changed: this was a dry run.' : refused.length > 0 ? '' : closing;
    for (const line of [...backups.map((file) => `Backup: ${file}`), ...notes, last]) if (line) print(wrap(line));
  }
  for (const { agent, refusal } of refused)
    note(`sri: ${agent.title}: ${refusal?.message}\n${refusal?.nextStep ?? ''}`);
  if (refused.length > 0) process.exitCode = 1;
}

export async function install(options: Options & { otel?: boolean }): Promise<void> {
  const host = currentHost();
  const state = stateFolder(host);
  const known = await loadAgents(options);
  const agents = await chooseAgents(known, options.agent);
  if (agents.length === 0) {
    const sought = known.flatMap((agent) => (agent.installer ? agent.name : [])).join(', ');
    throw new UserError(`No agent was found. sri looked for: ${sought}.`, 'Start yours once, or name it with --agent.');
  }
  const service = await findService(state);
  const target = { sender: senderArgv(state), otlpUrl: options.otel ? service.url : undefined };
  const plans = await planFor(agents, (installer) => installer.install(target));
  const ready = plans.filter((plan) => !plan.refusal);
  for (const plan of ready) {
    const reads = (await plan.agent.sessionFolders()).map(({ path }): Step => ['read', path, 'sessions']);
    showSteps(options, plan.agent.title, [...stepsOf(plan), ...reads]);
  }
  if (ready.length > 0) {
    showSteps(options, 'sri', [['build', senderFile(state), 'the command that the hooks run']]);
    say(options, wrap("sri also reads the agents' skill folders. It stores no prompt, answer, output or secret."), '');
  }
  if (options.dryRun || ready.length === 0) return finish(options, plans, [], '', { sender: null });
  if (ready.some(({ changes }) => changes.length > 0) || senderFiles(state).length === 0)
    await confirm('Make these changes?', options);
  const { kind } = buildSender(host, options.config);
  const slow = kind === 'node' ? ' No C compiler worked, so each hook starts Node, which is slower.' : '';
  const next = service.state === 'running' ? 'Start a new agent session' : 'Run `sri start`, start a new agent session';
  finish(options, plans, apply(plans), `Installed.${slow} ${next}, then check with \`sri doctor\`.`, { sender: kind });
}

export async function uninstall(options: Options & { purge?: boolean }): Promise<void> {
  if (options.purge && options.agent)
    throw new UserError('--purge deletes the data of all agents.', 'Give --purge or --agent, not both.');
  const state = stateFolder(currentHost());
  const agents = await chooseAgents(await loadAgents(options), options.agent);
  const plans = await planFor(agents, (installer) => installer.uninstall());
  const purging = options.purge ? await import('../../../../pipelines/maintenance/purge.js') : undefined;
  const sender = options.agent ? [] : senderFiles(state);
  const deleted = [...sender, ...(purging?.collectedData(state) ?? [])];
  for (const plan of plans) if (!plan.refusal) showSteps(options, plan.agent.title, stepsOf(plan));
  if (deleted.length > 0)
    showSteps(
      options,
      'sri',
      deleted.map((file): Step => ['delete', file]),
    );
  if (options.dryRun) return finish(options, plans, [], '', { deleted });
  if (deleted.length === 0 && plans.every(({ changes }) => changes.length === 0))
    return finish(options, plans, [], 'There was nothing to remove.', { deleted });
  await confirm(purging ? 'Delete all collected data too? This cannot be undone.' : 'Make these changes?', options);
  let backups: string[] = [];
  const remove = (): void => {
    backups = apply(plans);
    for (const file of sender) fs.rmSync(file, { force: true });
  };
  if (purging) await purging.purge(state, remove);
  else remove();
  const data = purging ? 'The collected data is deleted.' : `The collected data stays in ${state}.`;
  finish(options, plans, backups, `Uninstalled. ${data}`, { deleted });
}
