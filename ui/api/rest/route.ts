import type { Request, Response } from 'express';
import type { z } from 'zod';
import type { Ask } from '../../../pipelines/operations.js';
import type { Service } from '../../../pipelines/service/service.js';

export interface Deployment {
  mode: 'workstation' | 'team';
  /** Whether a caller may have an event's original line read from this machine's disk. */
  show_source: boolean;
}

export interface Call {
  /** Its operations are stopped when the caller leaves. */
  ask: Ask;
  service: Service;
  deployment: Deployment;
  request: Request;
  response: Response;
  /** Aborted when the response closes or the service stops. */
  signal: AbortSignal;
}

export interface RestRoute<Asked extends z.ZodObject = z.ZodObject, Answer extends z.ZodType = z.ZodType> {
  /** The operationId in the OpenAPI document. */
  name: string;
  method: 'get' | 'post';
  /** As express writes it: `/api/runs/:id`. */
  path: string;
  summary: string;
  role: 'viewer' | 'admin';
  /** The path's parameters, with those of the query for a GET or the JSON body for a POST. */
  request: Asked;
  answer: Answer;
  /** The headers of its answer, each with its meaning. */
  headers?: Record<string, string>;
  /** The media types of its answer. Only JSON unless given. */
  media?: string[];
  /** Resolves to undefined only if it has answered by itself. */
  handle(this: void, asked: z.output<Asked>, call: Call): Promise<z.input<Answer> | undefined>;
}

type FieldOf<Shape, Key> = Shape extends unknown ? (Key extends keyof Shape ? Shape[Key] : never) : never;

/** The names of the fields, at any depth, that `Given` has and `Shape` lacks. */
type Undeclared<Given, Shape> = unknown extends Shape
  ? never
  : Given extends readonly (infer Item)[]
    ? Undeclared<Item, FieldOf<Shape, number>>
    : Given extends object
      ? {
          [Key in keyof Given]-?: [FieldOf<Shape, Key>] extends [never]
            ? Key
            : Undeclared<Given[Key], FieldOf<Shape, Key>>;
        }[keyof Given]
      : never;

/**
 * Has the compiler hold a handler to its two schemas. If it asks for a second argument, the answer has fields that
 * OpenAPI would not tell of, and that argument's type names them.
 */
export const route = <Asked extends z.ZodObject, Answer extends z.ZodType, Given extends z.input<Answer> | undefined>(
  definition: Omit<RestRoute<Asked, Answer>, 'handle'> & {
    handle(this: void, asked: z.output<Asked>, call: Call): Promise<Given>;
  },
  ..._: [Undeclared<Given, z.input<Answer>>] extends [never] ? [] : [undeclared: Undeclared<Given, z.input<Answer>>]
): RestRoute => definition as unknown as RestRoute;

/** Thrown by a handler to answer with a status of its own. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}
