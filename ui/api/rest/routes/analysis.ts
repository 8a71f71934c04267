// The routes for the overview, comparisons and explanations.
import { z } from 'zod';
import { UserError } from '../../../../core/util/errors.js';
import { RUN_SCOPE, flag, word } from '../parameters.js';
import { route } from '../route.js';

export const ANALYSIS_ROUTES = [
  route({
    name: 'get_overview',
    method: 'get',
    path: '/api/overview',
    summary: 'Many runs at a glance, as `sri overview --json` gives them',
    role: 'viewer',
    request: z.strictObject({
      ...RUN_SCOPE,
      limit: z.coerce.number().int().min(1).optional().describe('The most entries of `attention`'),
    }),
    handle: (asked, { ask }) => ask('overview', asked),
  }),
  route({
    name: 'compare',
    method: 'get',
    path: '/api/compare',
    summary: "Two runs side by side, or the groups of one skill's runs, as `sri compare --json` gives them",
    role: 'viewer',
    request: z.strictObject({
      a: word.optional().describe("A run's id, or the start of it"),
      b: word.optional(),
      same_task: flag.optional().describe('The two runs had the same task, although their prompts differ'),
      ...RUN_SCOPE,
      by: z
        .enum(['version', 'agent', 'model'])
        .optional()
        .describe("How to group the skill's runs; by version unless given"),
    }),
    async handle({ a, b, same_task, ...grouping }, { ask }) {
      const { skill } = grouping;
      if (a && b && Object.keys(grouping).length === 0) return ask('compare', { a, b, same_task });
      if (skill && !a && !b && !same_task) return ask('compare_groups', { ...grouping, skill });
      throw new UserError('Give either two runs or one skill.', 'Ask for ?a=RUN&b=RUN, or for ?skill=NAME&by=version.');
    },
  }),
  route({
    name: 'get_explanations',
    method: 'get',
    path: '/api/runs/:id/explanations',
    summary: 'Inferences about a run. It asks no model, but gives what `sri explain` has kept of one',
    role: 'viewer',
    request: z.strictObject({ id: word }),
    handle: ({ id }, { ask }) => ask('explain', { id, offline: true }),
  }),
];
