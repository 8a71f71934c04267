// Reads what `sri install` recorded for the hook sender.
import fs from 'node:fs';
import path from 'node:path';

/** What the sender knows of its installation. Agents may run hooks with an empty environment. */
export interface SenderSettings {
  kind: 'native' | 'node';
  home: string;
  state: string;
  /** Only if one was named to `sri install`. */
  config?: string;
  node: string;
  entry: string;
  service_socket: string;
  spool_socket: string;
}

export const senderSettingsFile = (state: string): string => path.join(state, 'bin', 'sri-hook.json');

export const readSenderSettings = (file: string): SenderSettings =>
  JSON.parse(fs.readFileSync(file, 'utf8')) as SenderSettings;
