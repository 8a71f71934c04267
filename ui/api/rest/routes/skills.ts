// The routes for the skill catalog and one skill's report.
import { z } from 'zod';
import { RUN_SCOPE, flag, word } from '../parameters.js';
import { route } from '../route.js';

export const SKILL_ROUTES = [
  route({
    name: 'list_skills',
    method: 'get',
    path: '/api/skills',
    summary: 'The catalog, as `sri skills --json` gives it',
    role: 'viewer',
    request: z.strictObject({
      agent: word.optional(),
      unused: flag.optional().describe('Only those on offer that no agent has used, costliest first'),
      all: flag.optional().describe('Those that are no longer on disk too'),
    }),
    handle: (asked, { ask }) => ask('skills', asked),
  }),
  route({
    name: 'get_skill_lines',
    method: 'get',
    path: '/api/skills/:name/lines',
    summary: "One version's text with each step's record, what is most worth fixing, and its last edit",
    role: 'viewer',
    request: z
      .strictObject(RUN_SCOPE)
      .omit({ skill: true })
      .extend({ name: word, version: word.optional().describe('By default, the version in use') }),
    handle: (asked, { ask, deployment }) => ask('skill_lines', { ...asked, without_text: !deployment.show_source }),
  }),
  route({
    name: 'get_skill',
    method: 'get',
    path: '/api/skills/:name',
    summary: "A skill's versions, each expectation's pass rate, and why it does or does not fire",
    role: 'viewer',
    request: z.strictObject(RUN_SCOPE).omit({ skill: true }).extend({ name: word }),
    async handle(asked, { ask }) {
      const report = await ask('skill_report', asked);
      // An imported trace may name an agent that has no skill folders to ask about.
      const why = await ask('why', { name: asked.name });
      return { ...report, why: why.filter(({ agent }) => agent === (asked.agent ?? agent)) };
    },
  }),
  route({
    name: 'explain_skill',
    method: 'get',
    path: '/api/skills/:name/why',
    summary: 'Why a skill does or does not fire, with its missed triggers, as `sri skills why --json` gives it',
    role: 'viewer',
    request: z.strictObject({
      name: word,
      agent: word.optional(),
      show_requests: flag.optional().describe('With the start of each missed request. A team service has none'),
    }),
    handle({ show_requests, ...asked }, { ask, deployment }) {
      const prompts = show_requests ? 'shown' : 'compared';
      return ask('why', { ...asked, missed: { prompts: deployment.show_source ? prompts : 'unread' } });
    },
  }),
];
