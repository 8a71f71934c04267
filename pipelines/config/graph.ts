// Describes the pipelines as a Mermaid flowchart and as lists of ids.
import { type ComponentConfig, type Config, componentsOf, KINDS, type PipelineConfig } from './config.js';

/** Mermaid reads markup in a label, even a quoted one. */
const label = (text: string): string =>
  `"${text.replace(/[^\p{L}\p{N} _./-]/gu, (character) => `#${character.codePointAt(0)};`)}"`;

function subgraph(pipeline: PipelineConfig, prefix: string): string[] {
  const nodes: string[] = [];
  // Each component of one stage feeds each of the next.
  const stages: string[][] = [];
  for (const kind of KINDS) {
    if (kind === 'engine') {
      nodes.push(`${prefix}_store[("evidence store")]`);
      stages.push([`${prefix}_store`]);
    }
    const names = componentsOf(pipeline, kind).map(({ id }, at) => {
      nodes.push(`${prefix}_${kind}${at}[${label(`${kind} ${id}`)}]`);
      return `${prefix}_${kind}${at}`;
    });
    if (kind === 'redactor') stages.push(...names.map((name) => [name]));
    // Explainers hang off the engine, beside the exporters.
    else if (kind === 'explainer' && pipeline.exporters.length > 0) stages.at(-1)?.push(...names);
    else if (names.length > 0) stages.push(names);
  }
  const edges = stages.slice(1).map((stage, at) => `${stages[at]?.join(' & ')} --> ${stage.join(' & ')}`);
  return [`subgraph ${prefix}[${label(pipeline.name)}]`, ...[...nodes, ...edges].map((line) => `  ${line}`), 'end'];
}

export function mermaidGraph({ pipelines }: Config): string {
  const lines = pipelines.flatMap((pipeline, at) => subgraph(pipeline, `p${at}`));
  return ['flowchart LR', ...lines.map((line) => `  ${line}`)].join('\n');
}

/** The components' ids, without their options. */
export type PipelineOutline = { name: string; engine: string } & Record<
  'receivers' | 'adapters' | 'redactors' | 'exporters' | 'explainers',
  string[]
>;

const ids = (components: readonly ComponentConfig[]): string[] => components.map(({ id }) => id);

export const outlineOf = (pipeline: PipelineConfig): PipelineOutline => ({
  name: pipeline.name,
  receivers: ids(pipeline.receivers),
  adapters: ids(pipeline.adapters),
  redactors: ids(pipeline.redactors),
  engine: pipeline.engine.id,
  exporters: ids(pipeline.exporters),
  explainers: ids(pipeline.explainers),
});

export const pipelineGraph = (config: Config): { pipelines: PipelineOutline[]; mermaid: string } => ({
  pipelines: config.pipelines.map(outlineOf),
  mermaid: mermaidGraph(config),
});
