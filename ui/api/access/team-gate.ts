// The gate of a team service: admits programs by a bearer token, and browsers by a sign-in cookie.
import express, { type Request, type RequestHandler, type Response, Router } from 'express';
import { fields, text } from '../../../core/util/json.js';
import type { Logger } from '../../../core/plugin/host.js';
import { errorResponse } from '../../../core/plugin/http.js';
import { type Token, authenticate, isInForce } from '../../../pipelines/team/tokens.js';
import { send } from '../send.js';
import { BrowserSessions } from './browser-sessions.js';
import { FailureLimiter } from './failures.js';
import { type Gate, type Rule, callerOf } from './gate.js';
import { OpenResponses } from './open-responses.js';
import { sendSignIn, sendSignedIn } from './sign-in-page.js';

const SIGN_IN = '/sign-in';
const HEADERS = { 'Strict-Transport-Security': 'max-age=31536000', 'X-Content-Type-Options': 'nosniff' };
/** A path of this site. A browser takes `//host` and `/\host` for another. */
const LOCAL_PATH = /^\/(?![/\\])[!-~]*$/;

const readForm = express.urlencoded({ limit: '2kb' });

const wantsPage = ({ method, headers, path }: Request): boolean =>
  method === 'GET' && !path.startsWith('/api/') && Boolean(headers.accept?.includes('text/html'));

function isSameOrigin({ headers: { origin, host, 'sec-fetch-site': site } }: Request): boolean {
  return origin === undefined || origin === `https://${host}` || site === 'same-origin';
}

export class TeamGate implements Gate {
  readonly entrance: Router;
  readonly #state: string;
  readonly #log: Logger;
  readonly #sessions = new BrowserSessions();
  readonly #failures = new FailureLimiter();
  readonly #open: OpenResponses;

  constructor(state: string, log: Logger) {
    this.#state = state;
    this.#log = log;
    this.#open = new OpenResponses(state);
    this.entrance = Router()
      .use((request, response, next) => this.#identify(request, response, next))
      .get(SIGN_IN, this.guard('public'), (_, response) => {
        const caller = callerOf(response);
        return caller ? sendSignedIn(response, caller.name) : sendSignIn(response);
      })
      // A form that cannot be read, such as one that is too long, holds no token.
      .post(SIGN_IN, this.guard('public'), (request, response) =>
        readForm(request, response, () => this.#signIn(request, response)),
      )
      .post('/sign-out', this.guard('public'), (request, response) => {
        this.#sessions.end(request, response);
        response.redirect(303, SIGN_IN);
      });
  }

  /** Each guard exposes its rule, so that a test can find a route that has none. */
  readonly guard = (rule: Rule): RequestHandler => {
    const handler: RequestHandler = (request, response, next) => {
      const role = callerOf(response)?.role;
      if (rule === 'public' || role === rule || role === 'admin' || (role && rule === 'any_token')) return next();
      if (role) return send(response, errorResponse(403, `This needs the role ${rule}, and the caller has ${role}.`));
      if (wantsPage(request))
        return response.redirect(303, `${SIGN_IN}?next=${encodeURIComponent(request.originalUrl)}`);
      response.set('WWW-Authenticate', 'Bearer');
      return send(response, errorResponse(401, 'Send a token as `Authorization: Bearer TOKEN`, or sign in.'));
    };
    return Object.assign(handler, { rule });
  };

  close(): void {
    this.#open.close();
  }

  #identify(request: Request, response: Response, next: () => void): void {
    response.set(HEADERS);
    if (!isSameOrigin(request)) return send(response, errorResponse(403, 'Requests from other origins are refused.'));
    // A proxy may add a scheme of its own, such as Basic.
    const bearer = /^bearer +(.*)$/i.exec(request.headers.authorization ?? '')?.[1];
    const token = bearer === undefined ? this.#signedIn(request) : authenticate(this.#state, bearer);
    if (token) {
      // A cookie only ever reads, whichever token it was given for.
      response.locals.caller = bearer === undefined ? { ...token, role: 'viewer' } : token;
      this.#open.add(response, () =>
        bearer === undefined ? this.#signedIn(request) !== undefined : isInForce(this.#state, token),
      );
    } else if (bearer !== undefined) {
      const { status, message } = this.#failed(request, response);
      return send(response, errorResponse(status, message));
    }
    return next();
  }

  #signedIn(request: Request): Token | undefined {
    const token = this.#sessions.tokenOf(request);
    return token && isInForce(this.#state, token) ? token : undefined;
  }

  #signIn(request: Request, response: Response): void {
    const token = authenticate(this.#state, text(fields(request.body).token)?.trim() ?? '');
    if (!token) {
      const { status, message } = this.#failed(request, response);
      return sendSignIn(response.status(status), message);
    }
    if (token.role === 'ingest')
      return sendSignIn(response.status(403), 'That token can only send. Use a viewer token.');
    this.#sessions.begin(token, response);
    const next = text(request.query.next) ?? '';
    return response.redirect(303, LOCAL_PATH.test(next) ? next : '/');
  }

  /** A valid token is never rate-limited: one revoked laptop must not lock out the office that shares its address. */
  #failed(request: Request, response: Response): { status: number; message: string } {
    const address = request.ip ?? 'unknown';
    const wait = this.#failures.add(address);
    if (wait !== undefined) {
      response.set('Retry-After', String(wait));
      return { status: 429, message: `Too many wrong tokens. Try again in ${wait} s.` };
    }
    this.#log.warn(`a wrong or revoked token came from ${address}`);
    response.set('WWW-Authenticate', 'Bearer error="invalid_token"');
    return { status: 401, message: 'The token is wrong, or has been revoked.' };
  }
}
