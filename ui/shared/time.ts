// Parses the ages and dates of time filters, for the CLI, the API and MCP.
const UNIT_MS: Record<string, number> = { m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

export const TIME_HELP = 'Give an age such as 30m, 12h, 7d or 2w, or a date such as 2026-12-01.';

/** Milliseconds since 1970, from an age or an ISO date, or else NaN. A date without a zone is local. */
export function timeOf(value: string): number {
  const [, count, unit = ''] = /^(\d{1,6})\s*([mhdw])$/i.exec(value) ?? [];
  if (count !== undefined) return Date.now() - Number(count) * (UNIT_MS[unit.toLowerCase()] ?? 0);
  const [day] = /^\d{4}-\d\d-\d\d/.exec(value) ?? [];
  // Date.parse would take 31 February for a day in March.
  if (day === undefined || new Date(day).getUTCDate() !== Number(day.slice(-2))) return Number.NaN;
  return Date.parse(value === day ? `${day}T00:00` : value);
}
