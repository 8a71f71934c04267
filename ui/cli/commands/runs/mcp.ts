// `sri mcp`: runs the MCP server on stdio.
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { messageOf } from '../../../../core/util/errors.js';
import { type Backend, mcpServer } from '../../../mcp/server.js';
import { withBackend } from '../../backend.js';
import type { GlobalOptions } from '../../options.js';
import { note, terminalLog } from '../../terminal.js';

/** An agent makes several calls for one question. Calls within this time share one scan. */
const FRESH_MS = 3000;

export function serveMcp(options: GlobalOptions & { scan: boolean }): void {
  let scannedAt = -Infinity;
  // The store is held only for the length of a call: an agent keeps this process for hours.
  const backend: Backend = (work) =>
    withBackend(options, async (ask) => {
      if (options.scan && performance.now() - scannedAt > FRESH_MS) {
        await ask('scan', { cwd: process.cwd() }).catch((error: unknown) => terminalLog.warn(messageOf(error)));
        scannedAt = performance.now();
      }
      return work(ask);
    });
  if (process.stdin.isTTY) note('This command speaks MCP on standard input. Have your agent start it; Ctrl-C ends it.');
  serveStdio(() => mcpServer(backend));
}
