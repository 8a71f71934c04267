// The current settings, in a form that is safe to show.
import fs from 'node:fs';
import { type Fields, fields, texts } from '../../core/util/json.js';
import { unique } from '../../core/util/lists.js';
import { effectiveConfig } from '../config/effective.js';
import { packageVersion } from '../../core/util/package-files.js';
import type { Runtime } from '../runtime/runtime.js';

export interface Settings {
  deployment: { version: string; config_file: string; store_file: string; store_bytes: number };
  privacy: { redactors: { id: string; type: string; description: string }[] };
  /** The folders and globs of which nothing is kept. */
  exclusions: string[];
  /** Null when evidence is kept until it is pruned by hand. */
  retention_days: number | null;
  config: Fields;
}

const sizeOf = (file: string): number => fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0;

export async function describeSettings({ config, store }: Pick<Runtime, 'config' | 'store'>): Promise<Settings> {
  const shown = effectiveConfig(config);
  const redactors = unique(config.pipelines.flatMap((pipeline) => pipeline.redactors));
  return {
    deployment: {
      version: packageVersion(),
      config_file: config.file,
      store_file: store.file,
      store_bytes: sizeOf(store.file) + sizeOf(`${store.file}.wal`),
    },
    privacy: {
      redactors: redactors.map(({ id, plugin }) => ({ id, type: plugin.type, description: plugin.description })),
    },
    exclusions: redactors
      .filter(({ plugin }) => plugin.type === 'exclude')
      .flatMap(({ id }) => texts(fields(fields(shown.redactors)[id]).projects)),
    retention_days: config.retention_days ?? null,
    config: shown,
  };
}
