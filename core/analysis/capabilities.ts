// Builds the matrix of what each format can show, from the adapters' own declarations.
import { type Channel, STAGES, type Stage } from '../model/vocabulary.js';
import type { Adapter } from '../plugin/adapter.js';

export interface CapabilityRow {
  agent: string;
  title: string;
  format: string;
  channel: Channel;
  stages: Stage[];
  exit_codes: boolean;
  turn_ends: boolean;
  unverified: boolean;
  blind_spots: readonly string[];
}

export const capabilityMatrix = (adapters: readonly Adapter[]): CapabilityRow[] =>
  // A format that only forwards other formats' events shows nothing of its own.
  adapters.flatMap(rowsOf).filter((row) => row.stages.length > 0);

const rowsOf = ({ agent, formats }: Adapter): CapabilityRow[] =>
  formats.map(({ name, agent: named, channel, capabilities }) => ({
    agent: agent?.name ?? named,
    title: agent?.title ?? 'Any agent',
    format: name,
    channel,
    stages: STAGES.filter((stage) => capabilities.stages.includes(stage)),
    exit_codes: capabilities.exit_codes,
    turn_ends: capabilities.turn_ends,
    unverified: capabilities.unverified === true,
    blind_spots: capabilities.blind_spots,
  }));
