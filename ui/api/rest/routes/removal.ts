// The routes that delete evidence on a team service.
import { z } from 'zod';
import { type Call, HttpError, route } from '../route.js';

/** A workstation's port has no tokens, and every user of the machine can reach it. */
function onTeam(call: Call, command: string): Call {
  if (call.deployment.mode === 'team') return call;
  throw new HttpError(403, `On a workstation, only \`sri ${command}\` removes evidence.`);
}

const forgetRoute = route({
  name: 'forget',
  method: 'post',
  path: '/api/forget',
  summary: "Removes a project's or a session's evidence for good, as `sri forget` does",
  role: 'admin',
  request: z.strictObject({
    project: z.string().optional().describe("A path, or its folder's name"),
    session: z.string().optional().describe("A session's id"),
    dry_run: z.boolean().default(false),
  }),
  handle: (asked, call) => onTeam(call, 'forget').ask('forget', asked),
});

const pruneRoute = route({
  name: 'prune',
  method: 'post',
  path: '/api/prune',
  summary: 'Removes the sessions that are past their retention, as `sri prune` does',
  role: 'admin',
  request: z.strictObject({
    days: z.int().min(1).optional().describe("In place of the config's retention_days"),
    dry_run: z.boolean().default(false),
  }),
  handle: (asked, call) => onTeam(call, 'prune').ask('prune', asked),
});

export const REMOVAL_ROUTES = [forgetRoute, pruneRoute];
