// The team service's tokens: one file each, outside the store, where no SQL can read them.
import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { UserError, causeOf, codeOf } from '../../core/util/errors.js';
import { embedded, text } from '../../core/util/json.js';

const ROLES = ['ingest', 'viewer', 'admin'] as const;
export type Role = (typeof ROLES)[number];

export interface Token {
  name: string;
  role: Role;
  created_at: string;
  /** A token is 256 random bits, so it needs no salt and no slow hash. */
  sha256: string;
}

/** Lower case only, since some file systems would take two spellings for one. */
const NAME = /^[a-z0-9][a-z0-9._@-]{0,63}$/;
const SECRET = /^sri_[0-9a-f]{64}_(.+)$/;

export const tokenFolder = (state: string): string => path.join(state, 'tokens');

const fileOf = (state: string, name: string): string => path.join(tokenFolder(state), `${name}.json`);

const hashOf = (secret: string): string => createHash('sha256').update(secret).digest('hex');

/** Read anew each time, so that a revocation holds at once. A file that is damaged admits nobody. */
function readToken(state: string, name: string): Token | undefined {
  if (!NAME.test(name)) return undefined;
  let saved;
  try {
    saved = embedded(fs.readFileSync(fileOf(state, name), 'utf8'));
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw new UserError(
      `Cannot read ${fileOf(state, name)}: ${causeOf(error)}.`,
      "Run `sri token` as the service's user.",
    );
  }
  const role = ROLES.find((each) => each === saved.role);
  const sha256 = text(saved.sha256) ?? '';
  if (!role || !/^[0-9a-f]{64}$/.test(sha256)) return undefined;
  return { name, role, created_at: text(saved.created_at) ?? '', sha256 };
}

/** The secret is in the result, and nowhere else. */
export function createToken(state: string, name: string, role: Role): { token: Token; secret: string } {
  if (!NAME.test(name)) {
    throw new UserError(
      `"${name}" cannot be a token's name.`,
      'Use up to 64 lower-case letters, digits and . _ @ -, starting with a letter or a digit.',
    );
  }
  const secret = `sri_${randomBytes(32).toString('hex')}_${name}`;
  const saved = { role, created_at: new Date().toISOString(), sha256: hashOf(secret) };
  try {
    fs.mkdirSync(tokenFolder(state), { recursive: true, mode: 0o700 });
    fs.writeFileSync(fileOf(state, name), `${JSON.stringify(saved)}\n`, { flag: 'wx', mode: 0o600, flush: true });
  } catch (error) {
    if (codeOf(error) === 'EEXIST')
      throw new UserError(
        `There is a token "${name}" already.`,
        `To replace it, first run \`sri token revoke ${name}\`.`,
      );
    throw new UserError(`Cannot write ${fileOf(state, name)}: ${causeOf(error)}.`, "Run this as the service's user.");
  }
  return { token: { name, ...saved }, secret };
}

export function listTokens(state: string): Token[] {
  const files = fs.existsSync(tokenFolder(state)) ? fs.readdirSync(tokenFolder(state)) : [];
  return files.sort().flatMap((file) => (file.endsWith('.json') && readToken(state, file.slice(0, -5))) || []);
}

export function revokeToken(state: string, name: string): void {
  if (!NAME.test(name) || !fs.existsSync(fileOf(state, name)))
    throw new UserError(`There is no token "${name}".`, '`sri token list` shows them.');
  fs.rmSync(fileOf(state, name));
}

export function authenticate(state: string, secret: string): Token | undefined {
  const token = readToken(state, SECRET.exec(secret)?.[1] ?? '');
  return token && timingSafeEqual(Buffer.from(token.sha256), Buffer.from(hashOf(secret))) ? token : undefined;
}

/** False once it is revoked, even if its name has been given out again. */
export function isInForce(state: string, { name, sha256, role }: Token): boolean {
  try {
    const now = readToken(state, name);
    return now?.sha256 === sha256 && now.role === role;
  } catch {
    return false;
  }
}
