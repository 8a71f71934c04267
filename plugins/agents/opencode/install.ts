// OpenCode loads every script in its global `plugins` folder, so installing is one file and no change to its config.
import path from 'node:path';
import {
  type ChannelSetup,
  type Host,
  type Installer,
  isInstalled,
  MANAGED_MARKER,
  readExactly,
  UserError,
} from '../../../core/agents.js';
import { configFolder } from './folders.js';
import { opencodeHooks } from './hooks.js';
import { observer } from './observer.js';

const HEADER = `// ${MANAGED_MARKER}: written by \`sri install\` and removed by \`sri uninstall\`. Changes to this file are overwritten.`;

const pluginFile = (host: Host): string => path.join(configFolder(host), 'plugins', 'sri.js');

/** OpenCode calls every export as a plugin, so there is only one. */
export const pluginSource = (sender: readonly string[]): string =>
  `${HEADER}
// It tells sri what OpenCode does with skills. It only observes: it changes no argument and writes no file.
export const SkillRuntimeObserver = observer(${JSON.stringify([...sender, opencodeHooks.name])});

${observer.toString()}
`;

/** Someone's own script may well mention the sender, so the marker counts only as the file's opening. */
const isOurs = (source: string | undefined): boolean =>
  source?.trimStart().startsWith(`// ${MANAGED_MARKER}:`) === true;

export function opencodeInstaller(host: Host): Installer {
  const file = pluginFile(host);
  const foreign = { problem: `${file} was not written by sri.`, fix: 'Rename that file, then run `sri install`.' };
  const summary = 'a plugin that only observes';

  return {
    detect: async () => isInstalled(host, configFolder(host), 'opencode'),

    async install({ sender }) {
      const [before, after] = [readExactly(file), pluginSource(sender)];
      if (before !== undefined && !isOurs(before)) throw new UserError(foreign.problem, foreign.fix);
      const notes = before === after ? [] : ['OpenCode loads plugins when it starts: restart any that is running.'];
      return { changes: [{ path: file, before, after, summary }], notes };
    },

    async uninstall() {
      const before = readExactly(file);
      return { changes: isOurs(before) ? [{ path: file, before, after: undefined, summary }] : [], notes: [] };
    },

    async inspect({ sender }) {
      const source = readExactly(file);
      const problems: ChannelSetup['problems'] = [];
      if (source !== undefined && !isOurs(source)) problems.push(foreign);
      else if (source !== undefined && source !== pluginSource(sender)) {
        problems.push({ problem: `${file} is out of date, or was edited.`, fix: 'Run `sri install`.' });
      }
      if (isOurs(source) && /^(1|true)$/i.test(host.env.OPENCODE_PURE ?? '')) {
        problems.push({ problem: 'OPENCODE_PURE is set, so OpenCode loads no plugin.', fix: 'Unset it.' });
      }
      return [{ channel: 'hook', configured: isOurs(source), problems }];
    },
  };
}
