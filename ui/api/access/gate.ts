// The access check that the HTTP server puts before every route.
import type { RequestHandler, Response } from 'express';
import type { Role, Token } from '../../../pipelines/team/tokens.js';

/** Who may call a route: anyone, the holder of any token, or that of one role. An admin may call them all. */
export type Rule = 'public' | 'any_token' | Role;

/** Every route has one of the gate's guards as its first handler. */
export interface Gate {
  /** Runs before all routes. */
  entrance: RequestHandler;
  guard(this: void, rule: Rule): RequestHandler;
  close(): void;
}

/** Undefined on a workstation, and for a caller of a public route who has no token. */
export const callerOf = (response: Response): Token | undefined => response.locals.caller as Token | undefined;
