// Tells `sri doctor` and `sri install` whether the service runs, and where it listens.
import type { Diagnosis } from '../../../pipelines/operations/doctor.js';
import { ServiceHung, serviceStatus } from '../../api/control-client.js';
import { DEFAULT_PORT } from '../../api/control-protocol.js';
import { recordedService } from './record.js';

const DEFAULT_URL = `http://127.0.0.1:${DEFAULT_PORT}`;

/** Where the service listens, or would by default. */
export async function findService(state: string): Promise<Diagnosis['service']> {
  try {
    const status = await serviceStatus(state);
    return status
      ? { state: 'running', url: status.url, config: status.config, write_error: status.write_error }
      : { state: 'stopped', url: DEFAULT_URL };
  } catch (error) {
    if (!(error instanceof ServiceHung)) throw error;
    return { state: 'hung', url: recordedService(state)?.url ?? DEFAULT_URL };
  }
}
