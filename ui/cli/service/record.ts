// Keeps the service's pid and address in a file, for tools and for when the service no longer answers.
import fs from 'node:fs';
import path from 'node:path';

export interface ServiceRecord {
  pid: number;
  url: string;
  config: string;
  flags: string[];
}

const fileIn = (state: string): string => path.join(state, 'run', 'service.json');

export function recordService(state: string, record: ServiceRecord): void {
  const file = fileIn(state);
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  fs.writeFileSync(`${file}.new`, JSON.stringify(record), { mode: 0o600 });
  fs.renameSync(`${file}.new`, file);
}

/** Removes this process's record. The next service may have written its own by now. */
export function forgetService(state: string): void {
  if (recordedService(state)?.pid === process.pid) fs.rmSync(fileIn(state), { force: true });
}

/** The record outlives a service that was killed, so trust its pid only while the control socket takes connections. */
export function recordedService(state: string): ServiceRecord | undefined {
  try {
    return JSON.parse(fs.readFileSync(fileIn(state), 'utf8')) as ServiceRecord;
  } catch {
    return undefined;
  }
}
