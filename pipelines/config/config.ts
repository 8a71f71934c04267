// The shape of a checked config, as `loadConfig` returns it.
import type { Plugin, PluginKind } from '../../core/plugin/plugin.js';

export interface ComponentConfig {
  /** `type` or `type/name`. */
  id: string;
  plugin: Plugin;
  /** Validated by the plugin's schema, with defaults and environment variables filled in. */
  options: unknown;
  /** The options before validation, with `<env:NAME>` in place of whatever came from the environment. */
  written?: unknown;
}

/** Pipelines that name one component hold the same object, and share its instance. */
export interface PipelineConfig {
  name: string;
  receivers: ComponentConfig[];
  adapters: ComponentConfig[];
  redactors: ComponentConfig[];
  engine: ComponentConfig;
  exporters: ComponentConfig[];
  explainers: ComponentConfig[];
}

export interface Config {
  file: string;
  /** All plugins, built-in and third-party. */
  plugins: readonly Plugin[];
  /** The entries of the `plugins` section, as they may be shown. */
  modules?: readonly string[];
  /** Absent when everything is kept. */
  retention_days?: number;
  components: Record<PluginKind, ComponentConfig[]>;
  pipelines: PipelineConfig[];
}

/** The kinds of plugin, in pipeline order. Each is declared in the section named by its plural. */
export const KINDS: readonly PluginKind[] = ['receiver', 'adapter', 'redactor', 'engine', 'exporter', 'explainer'];

export const componentsOf = (pipeline: PipelineConfig, kind: PluginKind): ComponentConfig[] =>
  kind === 'engine' ? [pipeline.engine] : pipeline[`${kind}s`];

/** The components that are declared, but named by no pipeline, and so without effect. */
export const unusedComponents = ({ components, pipelines }: Config): ComponentConfig[] =>
  KINDS.flatMap((kind) =>
    components[kind].filter((one) => !pipelines.some((pipeline) => componentsOf(pipeline, kind).includes(one))),
  );
