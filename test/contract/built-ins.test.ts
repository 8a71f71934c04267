import { expect, test } from 'vitest';
import {
  checkAdapter,
  checkEngine,
  checkExplainer,
  checkExporter,
  checkReceiver,
  checkRedactor,
} from '../../core/testing.js';
import { BUILT_INS } from '../../plugins/builtins.js';
import { CASES } from './cases.js';
import { recordedSamples } from './samples.js';

const CHECKS: Record<string, (plugin, options) => Promise<void>> = {
  receiver: checkReceiver,
  adapter: checkAdapter,
  redactor: checkRedactor,
  engine: checkEngine,
  exporter: checkExporter,
  explainer: checkExplainer,
};

async function caseOf({ kind, type }) {
  if (CASES[kind][type]) return CASES[kind][type]();
  if (kind === 'engine') return {};
  const samples = kind === 'adapter' ? await recordedSamples(type) : [];
  if (samples.length > 0) return { samples: samples.filter(({ format }) => format.startsWith(type)) };
  throw new Error(`Add the ${kind} ${type} to test/contract/cases.ts. See docs/reference/plugins.md.`);
}

const named = BUILT_INS.map((plugin) => [plugin.kind, plugin.type, plugin] as const);

test.each(named)('the %s %s keeps its contract', { timeout: 180_000 }, async (_kind, _type, plugin) => {
  const { create, ...options } = await caseOf(plugin);
  await expect(CHECKS[plugin.kind](create ? { ...plugin, create } : plugin, options)).resolves.toBeUndefined();
});
