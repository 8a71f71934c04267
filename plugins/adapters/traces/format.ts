// Declares the format of imported traces.
import type { Format } from '../../../core/plugin/adapter.js';

/** All profiles give events of this one format, so a trace is the same trace from whichever tool it was saved. */
export const TRACES: Format<unknown> = {
  name: 'traces',
  version: 2,
  agent: 'traces',
  channel: 'import',
  capabilities: {
    stages: ['activation', 'resources', 'execution', 'artifacts'],
    exit_codes: true,
    turn_ends: false,
    // A traced agent may have subagent, question and to-do tools that no profile names.
    process: { shows: ['command_purposes'], since: 2 },
    blind_spots: [
      'A trace does not list the skills on offer, or show that their text reached the model.',
      "A call joins a run only if it lies below the skill's span, names the skill, or uses its files.",
    ],
  },
  begin: () => null,
  // Each profile supplies its own `read`.
  read: () => undefined,
  recognises: () => false,
};
