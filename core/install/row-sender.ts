// Sends rows to sri from inside an agent. Installers write out the source of `rowSender`, so that function may use
// nothing from outside itself.

/** What `rowSender` returns. */
export interface RowSender {
  /** Takes one line of JSON. */
  send(this: void, row: string): void;
  flush(this: void): void;
}

/** Gathers rows for a moment, and passes them to `command`, at the latest when the process exits. It never throws. */
export function rowSender(command: readonly string[]): RowSender {
  const BATCH_MS = 250;
  const HANDOVER_MS = 1000;
  // The shell takes the rows into memory and returns at once. The sender runs behind it, and outlives the agent.
  const HANDOVER = `trap '' HUP INT; rows=$(cat); printf '%s\\n' "$rows" | "$@" &`;
  let rows: string[] = [];

  function flush(): void {
    if (rows.length === 0) return;
    const input = rows.join('\n');
    rows = [];
    process.off('exit', flush);
    try {
      process.getBuiltinModule('node:child_process').spawnSync('/bin/sh', ['-c', HANDOVER, 'sh', ...command], {
        input,
        cwd: '/',
        stdio: ['pipe', 'ignore', 'ignore'],
        timeout: HANDOVER_MS,
      });
    } catch {}
  }

  function send(row: string): void {
    if (rows.push(row) > 1) return;
    process.on('exit', flush);
    setTimeout(flush, BATCH_MS).unref();
  }

  return { send, flush };
}

/** A JavaScript expression that makes a `RowSender` for a format. */
export const rowSenderSource = (sender: readonly string[], format: string): string =>
  `(${rowSender.toString()})(${JSON.stringify([...sender, format])})`;
