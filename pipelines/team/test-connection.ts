// Tests a team server's URL and token, for `sri connect`.
import { UserError, messageOf } from '../../core/util/errors.js';
import { unique } from '../../core/util/lists.js';
import type { Host } from '../../core/plugin/host.js';
import { readAuthority, readToken } from '../../plugins/exporters/forward/credentials.js';
import { post } from '../../plugins/exporters/forward/post.js';
import { serverError, serverName } from '../../plugins/exporters/forward/servers.js';
import type { Connection } from '../config/connect.js';

const TIMEOUT_MS = 15_000;

/** Sends each server an empty batch, which tries the network, the certificate, the token's role and the receiver. */
export async function testConnection(
  urls: readonly string[],
  { tokenFile, caFile }: { tokenFile: string; caFile?: string },
  { env }: Host,
): Promise<Connection & { sender: string | null }> {
  for (const [at, url] of urls.entries()) {
    const problem = serverError(url);
    // Not quoted, since the problem may be a password in it.
    if (problem) throw new UserError(`Cannot use ${urls.length > 1 ? `URL ${at + 1}` : 'that URL'}: ${problem}.`);
  }
  const servers = unique(urls.map(serverName));
  const credentials = { token: readToken(tokenFile), ca: caFile && readAuthority(caFile) };
  const answers = await Promise.allSettled(
    servers.map((server) => post(server, [], { ...credentials, env, timeoutMs: TIMEOUT_MS })),
  );
  const problems = answers.flatMap((answer) => (answer.status === 'rejected' ? messageOf(answer.reason) : []));
  if (problems.length > 0) throw new UserError(problems.join('\n'), 'Nothing was changed.');
  const [sender = null] = answers.flatMap((answer) => (answer.status === 'fulfilled' ? [answer.value.sender] : []));
  return { servers, ...credentials, sender };
}
