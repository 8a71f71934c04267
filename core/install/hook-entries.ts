// The hook settings that several agents share: {"hooks": {EVENT: [{"hooks": [{"type": "command", "command"}]}]}}.
import { fields, list } from '../util/json.js';
import type { ChannelSetup } from '../plugin/installer.js';
import { isManagedCommand } from './hook-command.js';
import type { JsonSettings } from './json-settings.js';

export interface HookEntry {
  event: string;
  group: number;
  index: number;
  command: string;
}

/** Lists sri's hooks in the settings, with their positions. */
export const managedHooks = (settings: JsonSettings): HookEntry[] =>
  Object.entries(fields(settings.get(['hooks']))).flatMap(([event, groups]) =>
    list(groups).flatMap((each, group) =>
      list(fields(each).hooks).flatMap((hook, index) => {
        const { command } = fields(hook);
        return isManagedCommand(command) ? { event, group, index, command: command as string } : [];
      }),
    ),
  );

/** Removes sri's hooks from the settings, and keeps the user's. */
export function removeHooks(settings: JsonSettings, entries = managedHooks(settings)): void {
  for (const { event, group, index } of entries.toReversed()) {
    const siblings = ['hooks', event, group, 'hooks'];
    settings.remove(list(settings.get(siblings)).length > 1 ? [...siblings, index] : ['hooks', event, group]);
    settings.removeIfEmpty(['hooks', event]);
    settings.removeIfEmpty(['hooks']);
  }
}

/** Leaves one managed entry for each event. New ones go last, since an agent may trust hooks by their place. */
export function addHooks(settings: JsonSettings, events: readonly string[], command: string): void {
  const found = managedHooks(settings);
  const kept = events.map((event) => found.find((entry) => entry.event === event));
  for (const [at, event] of events.entries()) {
    const entry = kept[at];
    if (entry) settings.set(['hooks', event, entry.group, 'hooks', entry.index, 'command'], command);
    else settings.push(['hooks', event], { hooks: [{ type: 'command', command }] });
  }
  removeHooks(
    settings,
    found.filter((entry) => !kept.includes(entry)),
  );
}

/** Reports whether sri's hooks are installed, and what is wrong with them. */
export function inspectHooks(settings: JsonSettings, events: readonly string[], command: string): ChannelSetup {
  const found = managedHooks(settings);
  const missing = events.filter((event) => !found.some((entry) => entry.event === event));
  const problems: ChannelSetup['problems'] = [];
  const fix = 'Run `sri install`.';
  if (found.some((entry) => entry.command !== command))
    problems.push({ problem: `The hooks in ${settings.file} report to another SRI_HOME.`, fix });
  if (found.length > 0 && missing.length > 0)
    problems.push({ problem: `${settings.file} has no hook for ${missing.join(', ')}.`, fix });
  if (found.length > 0 && settings.get(['disableAllHooks']) === true)
    problems.push({ problem: `${settings.file} switches all hooks off.`, fix: 'Remove "disableAllHooks" from it.' });
  return { channel: 'hook', configured: found.length > 0, problems };
}
