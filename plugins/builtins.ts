// Lists the plugins that ship with sri. To add an agent, add its line to `agents`.
import type { Plugin } from '../core/plugin/plugin.js';
import { eventsAdapter } from './adapters/events/index.js';
import { exportedRunsAdapter } from './adapters/exported-runs/index.js';
import { forwardedAdapter } from './adapters/forwarded/index.js';
import { tracesAdapter } from './adapters/traces/index.js';
import { lifecycleEngine } from './engines/lifecycle/index.js';
import { openAiExplainer } from './explainers/openai/index.js';
import { rulesExplainer } from './explainers/rules/index.js';
import { forwardExporter } from './exporters/forward/index.js';
import { jsonlExporter } from './exporters/jsonl/index.js';
import { otlpExporter } from './exporters/otlp/index.js';
import { parquetExporter } from './exporters/parquet/index.js';
import { eventsReceiver } from './receivers/events/index.js';
import { forwardReceiver } from './receivers/forward/index.js';
import { hooksReceiver } from './receivers/hooks/index.js';
import { otlpReceiver } from './receivers/otlp/index.js';
import { sessionsReceiver } from './receivers/sessions/index.js';
import { skillsReceiver } from './receivers/skills/index.js';
import { workspaceReceiver } from './receivers/workspace/index.js';
import { excludeRedactor } from './redactors/exclude/index.js';
import { patternsRedactor } from './redactors/patterns/index.js';
import { secretsRedactor } from './redactors/secrets/index.js';

const agents = await Promise.all([
  import('./agents/claude-code/index.js'),
  import('./agents/codex/index.js'),
  import('./agents/opencode/index.js'),
  import('./agents/gemini-cli/index.js'),
  import('./agents/copilot-cli/index.js'),
  import('./agents/pi/index.js'),
  import('./agents/qoder/index.js'),
  import('./agents/heddle/index.js'),
]);

export const BUILT_INS: readonly Plugin[] = [
  sessionsReceiver,
  skillsReceiver,
  hooksReceiver,
  otlpReceiver,
  eventsReceiver,
  forwardReceiver,
  workspaceReceiver,
  ...agents.map((agent) => agent.default),
  tracesAdapter,
  eventsAdapter,
  exportedRunsAdapter,
  forwardedAdapter,
  secretsRedactor,
  patternsRedactor,
  excludeRedactor,
  lifecycleEngine,
  jsonlExporter,
  parquetExporter,
  otlpExporter,
  forwardExporter,
  rulesExplainer,
  openAiExplainer,
];
