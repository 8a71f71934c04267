// `sri explain`: prints what the explainers infer about one run.
import { plural, unique } from '../../../../core/util/lists.js';
import type { ExplainerReport, RunExplanation } from '../../../../pipelines/operations/explain.js';
import { uncheckedNote } from '../../../shared/run-words.js';
import { withBackend } from '../../backend.js';
import type { GlobalOptions } from '../../options.js';
import { titleLine } from '../../render/words.js';
import { color, plain, print, printJson, terminalLog, wrap } from '../../terminal.js';

const INDENT = '  ';
const HANGING = ' '.repeat(14);

function field(name: string, values: readonly string[]): string {
  const lines = values.map((value) => wrap(value, HANGING)).join('\n');
  return color.dim(`${INDENT}${INDENT}${name}`.padEnd(HANGING.length)) + lines.trimStart();
}

const inferenceText = (inference: RunExplanation['inferences'][number]): string =>
  [
    `${INDENT}${color.cyan('◇ inferred')} ${color.dim(`by ${plain(inference.explainer)}`)}`,
    wrap(inference.message, INDENT + INDENT),
    field('Next', [inference.next_step]),
    field('Evidence', unique(inference.evidence.map(({ label }) => label))),
    field('Missing', inference.missing),
  ].join('\n');

function noInferenceWords({ run, explainers }: RunExplanation): string {
  if (explainers.length === 0)
    return `No pipeline of ${run.agent} has an explainer. Add "explainers: [rules]" to one in the config.`;
  if (run.verdict === 'ok') return uncheckedNote(run) || 'There is nothing to explain.';
  return `No explainer has more to say than the findings. \`sri show ${run.id}\` gives their evidence.`;
}

function warnAboutExplainer({ id, error, dropped }: ExplainerReport): void {
  if (error) terminalLog.warn(`the explainer ${id} failed: ${error}`);
  if (dropped > 0)
    terminalLog.warn(`dropped ${plural(dropped, 'inference')} of ${id}: malformed, or citing what does not exist`);
}

export async function explainRun(
  id: string,
  options: GlobalOptions & { refresh?: boolean; offline?: boolean },
): Promise<void> {
  const { refresh, offline } = options;
  const explanation = await withBackend(options, (ask) => ask('explain', { id, refresh, offline }));
  const { run, inferences, explainers } = explanation;
  for (const explainer of explainers) warnAboutExplainer(explainer);
  if (options.json) return printJson(explanation);
  const body = inferences.length > 0 ? inferences.map(inferenceText) : [wrap(noInferenceWords(explanation), INDENT)];
  print([titleLine(run), wrap(run.summary, INDENT), ...body].join('\n\n'));
}
