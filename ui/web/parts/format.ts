// Formats numbers, names, paths and times for the web app.
export const count = (value: number): string => value.toLocaleString('en-US');

export const percent = (share: number): string => `${Math.round(share * 100)}%`;

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** `needs_review` as "Needs review". */
export const titled = (name: string): string => capitalized(name.replaceAll('_', ' '));

export const lastPart = (path: string): string => path.split('/').findLast(Boolean) ?? path;

export const insideProject = (path: string, project: string | null): string =>
  project !== null && path.startsWith(`${project}/`) ? path.slice(project.length + 1) : path;

const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
  ['s', 1000],
] as const;

export function duration(ms: number): string {
  const [unit, size] = UNITS.find(([, length]) => ms >= length) ?? ['ms', 1];
  const amount = ms / size;
  return `${Number(amount.toFixed(amount < 10 && size > 1 ? 1 : 0))} ${unit}`;
}

const FULL = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium', hourCycle: 'h23' });
const THIS_YEAR = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
  hourCycle: 'h23',
});
const OTHER_YEAR = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });

export const fullTime = (time: string | number): string => FULL.format(new Date(time));

export function shortTime(time: string | number): string {
  const date = new Date(time);
  return (date.getFullYear() === new Date().getFullYear() ? THIS_YEAR : OTHER_YEAR).format(date);
}
