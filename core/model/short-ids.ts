// Shortens ids for display. Separate from ids.ts, which needs Node, so that the web app can use it.

export const shortRunId = (id: string): string => id.slice(0, 10);

export const shortVersion = (digest: string): string => digest.slice(0, 8);
