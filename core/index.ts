// The package's public API. Whatever is exported here stays for good. It loads neither the store nor the CLI.

/**
 * Zod 4, for a plugin's `config`.
 *
 * @example
 * z.strictObject({ token: z.string().describe('The API key.').meta({ secret: true }) });
 */
export { z } from 'zod';
export { endsOnQuestion } from './facts/questions.js';
export { subagentOf } from './facts/subagents.js';
export { summariesOf } from './facts/summaries.js';
export { todoChangeOf } from './facts/todos.js';
export { Rejection } from './util/errors.js';
export { embedded, fields, instant, integer, list, text } from './util/json.js';
export { resolvePath } from './util/paths.js';
export { ExportFailure } from './plugin/exporter.js';
export { definePlugin } from './plugin/plugin.js';
export { submit } from './plugin/submit.js';
export { parseCommand } from './shell/parse-command.js';
export { skillFinder } from './skills/skill-finder.js';

export type { Draft, Event } from './model/event.js';
export type { Fact, Step } from './model/facts.js';
export type { Fields } from './util/json.js';
export type { RunDetail } from './model/run-detail.js';
export type { EngineRun as Run } from './model/run-defaults.js';
export type { Adapter, Capabilities, Format, ReadContext } from './plugin/adapter.js';
export type { Agent } from './plugin/agent.js';
export type { Engine, EngineInput, EngineResult as Reconstruction } from './plugin/engine.js';
export type { Dossier, Explainer, Inference } from './plugin/explainer.js';
export type { Erasure, Exporter } from './plugin/exporter.js';
export type { Plugin, Services } from './plugin/plugin.js';
export type { Feed, Intake, Receiver } from './plugin/receiver.js';
export type { Redactor } from './plugin/redactor.js';
