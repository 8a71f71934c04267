// Keeps the team gate's browser sign-ins and their cookies.
import { randomBytes } from 'node:crypto';
import { parse } from 'cookie';
import type { CookieOptions, Request, Response } from 'express';
import type { Token } from '../../../pipelines/team/tokens.js';

/** With this prefix, browsers accept the cookie only from this host, over HTTPS. */
const COOKIE = '__Host-sri';
// Lax, so that a link to a run works from a chat. No GET changes anything, and the others are checked for their Origin.
const ATTRIBUTES: CookieOptions = { secure: true, httpOnly: true, sameSite: 'lax', path: '/' };
const LIFETIME_MS = 12 * 3600_000;
const MAX_SESSIONS = 50_000;

interface BrowserSession {
  token: Token;
  ends: number;
}

const idIn = (request: Request): string => parse(request.headers.cookie ?? '')[COOKIE] ?? '';

/** A cookie holds a random id, never the token. Sessions are kept in memory, so a restart signs everyone out. */
export class BrowserSessions {
  readonly #open = new Map<string, BrowserSession>();

  begin(token: Token, response: Response): void {
    for (const [id, { ends }] of this.#open) {
      if (ends > Date.now() && this.#open.size < MAX_SESSIONS) break;
      this.#open.delete(id);
    }
    const id = randomBytes(32).toString('base64url');
    this.#open.set(id, { token, ends: Date.now() + LIFETIME_MS });
    response.cookie(COOKIE, id, { ...ATTRIBUTES, maxAge: LIFETIME_MS });
  }

  tokenOf(request: Request): Token | undefined {
    const session = this.#open.get(idIn(request));
    return session && session.ends > Date.now() ? session.token : undefined;
  }

  end(request: Request, response: Response): void {
    this.#open.delete(idIn(request));
    response.clearCookie(COOKIE, ATTRIBUTES);
  }
}
