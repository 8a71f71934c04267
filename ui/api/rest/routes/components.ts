// The routes for the status of agents, senders, exporters, imports and pipelines.
import { z } from 'zod';
import { route } from '../route.js';

const plain = { method: 'get', role: 'viewer', request: z.strictObject({}) } as const;

export const COMPONENT_ROUTES = [
  route({
    ...plain,
    name: 'list_agents',
    path: '/api/agents',
    summary: 'The capability matrix of `sri agents --json`, and whether each channel is live',
    handle: (_, { ask, request }) => ask('agents', { url: `http://127.0.0.1:${request.socket.localPort}` }),
  }),
  route({
    ...plain,
    name: 'list_senders',
    path: '/api/senders',
    summary: 'On a team server, what each workstation has sent',
    handle: (asked, { ask }) => ask('senders', asked),
  }),
  route({
    ...plain,
    name: 'list_exporters',
    path: '/api/exporters',
    summary: "Each export destination's health and checkpoint",
    handle: (asked, { ask }) => ask('exporters', asked),
  }),
  route({
    ...plain,
    name: 'list_imports',
    path: '/api/imports',
    summary: 'Past imports',
    handle: (asked, { ask }) => ask('imports', asked),
  }),
  route({
    ...plain,
    name: 'get_pipelines',
    path: '/api/pipelines',
    summary: 'The graph of the pipelines, with counts as they stand now',
    handle: (asked, { ask }) => ask('pipelines', asked),
  }),
];
