// Words sri's messages for the web app, which has controls and pages where the terminal has flags and commands.
const REWORDINGS: [terminal: string, page: string][] = [
  ['say so with --same-task', 'tick “Both runs had the same task”'],
  ['leave those tasks out with --paired-only', 'tick “Leave out unpaired tasks”'],
  ['Name it with --control', 'Choose it in the menu above'],
  [', or raise --timeout', ''],
  ['`sri sql --schema` lists', 'The Schema panel lists'],
  ['`sri runs` lists', 'The Runs page lists'],
  ['`sri skills` lists', 'The Skills page lists'],
  ['`sri skills --unused` lists', 'the Skills page lists as never used'],
  ['`sri agents` shows', 'Settings shows'],
];

export const forPage = (message: string): string =>
  REWORDINGS.reduce((text, [terminal, page]) => text.replaceAll(terminal, page), message);

const DEFAULT_PORT = '4319';

/** How the service at a port is started again. `deployment` is undefined if the page never learnt it. */
export function restartWords(deployment: { mode: string; demo: boolean } | undefined, port: string): string {
  if (deployment?.mode === 'team') return "Ask whoever runs your team's service to start it";
  if (deployment?.demo) return `\`sri demo --port ${port}\` starts the demo again`;
  return `\`sri start${port === DEFAULT_PORT ? '' : ` --port ${port}`}\` starts it`;
}
