// Apart from ids.ts, which needs Node, so that the web app can use them too.

/** Enough of a run's id to type. */
export const shortRunId = (id: string): string => id.slice(0, 10);

export const shortVersion = (digest: string): string => digest.slice(0, 8);
