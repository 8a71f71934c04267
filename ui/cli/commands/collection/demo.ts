// `sri demo`: scans the packaged sample sessions into a temporary store, and shows their runs.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { shortRunId } from '../../../../core/model/short-ids.js';
import { packageFile } from '../../../../core/util/package-files.js';
import { withBackend } from '../../backend.js';
import type { GlobalOptions } from '../../options.js';
import { runTable } from '../../render/run-table.js';
import { runView } from '../../render/run-view.js';
import { countWords } from '../../render/words.js';
import { color, isInteractive, print, printJson } from '../../terminal.js';

const RECORDED_HOME = '/home/dev';

/** Copies every agent's samples into one home folder. */
function copySamples(home: string): void {
  const agents = packageFile('plugins/agents');
  for (const samples of fs
    .readdirSync(agents)
    .map((agent) => path.join(agents, agent, 'samples'))
    .filter(fs.existsSync)) {
    for (const name of fs.readdirSync(samples, { recursive: true, encoding: 'utf8' })) {
      if (!fs.statSync(path.join(samples, name)).isFile()) continue;
      fs.mkdirSync(path.dirname(path.join(home, name)), { recursive: true });
      const content = fs.readFileSync(path.join(samples, name), 'utf8');
      fs.writeFileSync(
        path.join(home, name),
        content.replaceAll(RECORDED_HOME, () => home.replaceAll('\\', '/')),
      );
    }
  }
}

export async function demo(id: string | undefined, options: GlobalOptions & { port?: number }): Promise<void> {
  const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'sri-demo-')));
  try {
    copySamples(home);
    // With no environment and the packaged config, nothing of the user's is read, and nothing is exported.
    const config = packageFile('sri.config.yaml');
    await withBackend(
      { config },
      async (ask) => {
        await ask('scan', {});
        const runs = await ask('runs', {});
        const example = id ?? runs.findLast((run) => run.loaded && run.verdict === 'failed')?.id ?? '';
        const run = await ask('run', { id: example });
        if (options.json) return printJson(id === undefined ? runs : run);
        const view = runView(run).replaceAll(home, '~');
        if (id !== undefined) return print(view);
        const other = shortRunId(runs.find((each) => each.verdict === 'needs_review')?.id ?? run.id);
        const next = `These are samples, and nothing is kept. Try \`sri demo ${other}\`, or \`sri ui\` for your own runs.`;
        print(`${countWords(await ask('totals', {}))}.`, '', runTable(runs), '', view, '', color.dim(next));
      },
      { home, env: {} },
    );
    const { port } = options;
    if (port === undefined ? id === undefined && isInteractive(options) : !options.json) {
      const { browseUntilStopped } = await import('../../service/browse.js');
      await browseUntilStopped(
        { config, port: port ?? 0 },
        { home, env: { HOME: home, USERPROFILE: home, SRI_DEMO: '1' } },
      );
    }
  } finally {
    fs.rmSync(home, { recursive: true, force: true });
  }
}
