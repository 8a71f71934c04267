// The definition of a REST route, and what its handler receives.
import type { Request, Response } from 'express';
import type { z } from 'zod';
import type { Client } from '../../../pipelines/operations/index.js';
import type { Service } from '../../../pipelines/service/service.js';

export interface Deployment {
  mode: 'workstation' | 'team';
  /** Whether a caller may have an event's original line read from this machine's disk. */
  show_source: boolean;
}

export interface Call {
  /** Runs operations, which are aborted when the caller disconnects. */
  ask: Client;
  service: Service;
  deployment: Deployment;
  request: Request;
  response: Response;
  /** Aborted when the response closes or the service stops. */
  signal: AbortSignal;
}

export interface RestRoute<Name extends string = string, Asked extends z.ZodObject = z.ZodObject, Answer = unknown> {
  /** The operationId in the OpenAPI document. */
  name: Name;
  method: 'get' | 'post';
  /** As express writes it: `/api/runs/:id`. */
  path: string;
  summary: string;
  role: 'viewer' | 'admin';
  /** The path's parameters, with those of the query for a GET or the JSON body for a POST. */
  request: Asked;
  /** The headers of the answer, each with its meaning. */
  headers?: Record<string, string>;
  /** The media types of the answer. Only JSON unless given. */
  media?: string[];
  /** Resolves to the JSON answer, or to undefined if the handler wrote the response itself. */
  handle(this: void, asked: z.output<Asked>, call: Call): Promise<Answer>;
}

/** Infers a route's types. The OpenAPI document describes the answer from the handler's return type. */
export const route = <Name extends string, Asked extends z.ZodObject, Answer>(
  definition: RestRoute<Name, Asked, Answer>,
): RestRoute<Name, z.ZodObject, Answer> => definition;

/** Thrown by a handler to answer with a status of its own. */
export class HttpError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}
