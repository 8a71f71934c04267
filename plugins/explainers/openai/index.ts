// The `openai` explainer, which asks a model about a run.
import { z } from 'zod';
import { definePlugin } from '../../../core/plugin/plugin.js';

export const openAiOptions = z.strictObject({
  endpoint: z
    .url({ protocol: /^https?$/, error: 'it is not an http or https URL' })
    .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), 'a credential goes in api_key or headers, not in the URL')
    .describe('The base URL of an OpenAI-compatible API, such as http://127.0.0.1:11434/v1.'),
  model: z.string().min(1).describe('The name that the endpoint knows the model by.'),
  api_key: z.string().optional().meta({ secret: true }).describe('Sent as a bearer token.'),
  headers: z.record(z.string(), z.string()).default({}).meta({ secret: true }).describe('Sent with each request.'),
  timeout_ms: z.int().positive().max(300_000).default(60_000).describe('How long to wait for an answer.'),
});

export type OpenAiOptions = z.output<typeof openAiOptions>;

export const openAiExplainer = definePlugin({
  kind: 'explainer',
  type: 'openai',
  description: 'Asks a model behind an OpenAI-compatible endpoint about a run that is not ok.',
  config: openAiOptions,
  create: (options) => ({
    async explain(dossier, signal) {
      if (dossier.run.verdict === 'ok') return [];
      const { askModel } = await import('./chat.js');
      return askModel(dossier, options, signal);
    },
  }),
});
