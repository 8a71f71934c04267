// The routes for imported experiments.
import { z } from 'zod';
import { flag, word } from '../parameters.js';
import { route } from '../route.js';

export const EXPERIMENT_ROUTES = [
  route({
    name: 'list_experiments',
    method: 'get',
    path: '/api/experiments',
    summary: 'The imported experiments, newest first',
    role: 'viewer',
    request: z.strictObject({}),
    handle: (asked, { ask }) => ask('experiments', asked),
  }),
  route({
    name: 'get_experiment',
    method: 'get',
    path: '/api/experiments/:name',
    summary: "An experiment's paired effect, as `sri experiment report --json` gives it",
    role: 'viewer',
    request: z.strictObject({
      name: word,
      control: word.optional().describe('The arm that the others are held against'),
      skill: word.optional(),
      paired_only: flag.optional().describe('Leave out the tasks that only one arm has'),
    }),
    handle: (asked, { ask }) => ask('experiment_report', asked),
  }),
];
