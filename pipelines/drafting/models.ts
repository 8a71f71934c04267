// The models that can draft checks: the user's own agents, and OpenAI-compatible endpoints.
import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import spawn, { SubprocessError } from 'nano-spawn';
import which from 'which';
import type { Agent } from '../../core/plugin/agent.js';
import type { Headless, ModelReply, RunProgram } from '../../core/plugin/headless.js';
import type { Host } from '../../core/plugin/host.js';
import { UserError, messageOf } from '../../core/util/errors.js';
import { complete } from '../../plugins/explainers/openai/completion.js';
import { type OpenAiOptions, openAiExplainer, openAiOptions } from '../../plugins/explainers/openai/index.js';
import type { Config } from '../config/config.js';

/** A long skill takes a slow model minutes. */
const TIMEOUT_MS = 600_000;

export interface Model {
  /** For `drafted_by`. */
  name: string;
  /** Who gets the prompt, to complete "It goes to …". */
  recipient: string;
  ask(prompt: string): Promise<ModelReply>;
}

export interface ModelChoice {
  /** An agent's name or program, or the id of an `openai` explainer. */
  with?: string;
  endpoint?: string;
  model?: string;
}

/**
 * Agents act on mentions before the model sees a prompt: `@path` attaches that file, and `$name` that skill. A skill's
 * text is untrusted, so it gets the full-width signs, which a model reads just as well.
 */
const withoutMentions = (prompt: string): string => prompt.replaceAll('@', '＠').replaceAll('$', '＄');
const withPlainSigns = (answer: string): string => answer.replaceAll('＠', '@').replaceAll('＄', '$');

async function askAgent(
  headless: Headless,
  program: string,
  prompt: string,
  { env }: Host,
  model?: string,
): Promise<ModelReply> {
  const cwd = await fs.mkdtemp(path.join(os.tmpdir(), 'sri-draft-'));
  const run: RunProgram = (args, input = '') =>
    spawn(program, args, { cwd, env, stdin: { string: input }, timeout: TIMEOUT_MS }).then(
      ({ stdout, stderr }) => ({ code: 0, stdout, stderr }),
      (error: unknown) => {
        if (!(error instanceof SubprocessError)) throw error;
        const { exitCode = 1, signalName, stdout, stderr } = error;
        return {
          code: exitCode,
          stdout,
          stderr: signalName ? 'it was stopped, or did not answer in ten minutes' : stderr,
        };
      },
    );
  try {
    const reply = await headless.ask(withoutMentions(prompt), run, model);
    return 'text' in reply ? { text: withPlainSigns(reply.text) } : reply;
  } finally {
    await fs.rm(cwd, { recursive: true, force: true });
  }
}

function agentModel({ name, title, headless }: Agent, host: Host, model?: string): Model | undefined {
  const program = headless && which.sync(headless.program, { path: host.env.PATH ?? '', nothrow: true });
  if (!headless || !program) return undefined;
  return {
    name: model ? `${name} (${model})` : name,
    recipient: `the model provider of your ${title}, which adds ${headless.alsoSends}`,
    ask: (prompt) => askAgent(headless, program, prompt, host, model),
  };
}

const endpointModel = (options: OpenAiOptions, model = options.model): Model => ({
  name: model,
  recipient: `${model} at ${new URL(options.endpoint).origin}`,
  ask: (prompt) =>
    complete(
      { messages: [{ role: 'user', content: prompt }] },
      { ...options, model, timeout_ms: TIMEOUT_MS },
      new AbortController().signal,
    ).catch((error: unknown) => ({ failure: 'failed', reason: messageOf(error) })),
});

function givenEndpoint({ endpoint, model }: ModelChoice, { env }: Host): Model {
  if (!model) throw new UserError('--endpoint needs --model.');
  const { data, error } = openAiOptions.safeParse({ endpoint, model, api_key: env.OPENAI_API_KEY || undefined });
  if (!data) throw new UserError(`--endpoint: ${error.issues[0]?.message}.`);
  return endpointModel(data);
}

/** Without a choice, the first agent on the PATH, or else the first endpoint in the config. */
export function chooseModel(choice: ModelChoice, agents: readonly Agent[], config: Config, host: Host): Model {
  if (choice.endpoint !== undefined) return givenEndpoint(choice, host);
  const able = agents.filter(({ headless }) => headless);
  const endpoints = config.components.explainer.filter(({ plugin }) => plugin.type === openAiExplainer.type);
  const isChosen = (...names: (string | undefined)[]): boolean =>
    choice.with === undefined || names.includes(choice.with);
  const [model] = [
    ...able.flatMap(
      (agent) => (isChosen(agent.name, agent.headless?.program) && agentModel(agent, host, choice.model)) || [],
    ),
    ...endpoints
      .filter(({ id }) => isChosen(id))
      .map(({ options }) => endpointModel(options as OpenAiOptions, choice.model)),
  ];
  if (model) return model;
  const programs = able.map(({ headless }) => headless?.program).join(' or ');
  throw new UserError(
    choice.with === undefined
      ? `No model was found: ${programs} is not on the PATH, and the config has no openai explainer.`
      : `"${choice.with}" is neither ${programs} on the PATH, nor an openai explainer in the config.`,
    'Give --endpoint and --model, or use --print-prompt and --from with any other model.',
  );
}
