// A profile as an importer.
import { fields } from '../../../core/util/json.js';
import type { Fit, ImportContext, ImportInput, StreamImporter } from '../../../core/plugin/importer.js';
import { Switchboard } from '../../receivers/otlp/route-records.js';
import { rowsOf } from './containers/rows.js';
import { type Census, emptyCensus } from './drafts.js';
import { profileFormat } from './profile-format.js';
import type { Profile } from './profile/compile.js';
import { type Found, cuttableKeys, recordsIn } from './walk.js';
import { whyNoRun } from './why-none.js';

const SAMPLE_ROWS = 200;
const RECORDS_AT_ONCE = 250;

/** Some vendors also export plain OTLP. That is the format of the profile that reads nothing else. */
const isOnlyOtlp = (profile: Profile): boolean =>
  profile.layers.every((layer) => Object.values(layer.records ?? {}).every((shape) => !shape.when));

async function fitOf(input: ImportInput, profile: Profile, sample: number): Promise<Fit> {
  let rows = 0;
  let empty = true;
  for await (const batch of rowsOf(input, profile, sample)) {
    for (const row of batch) {
      for (const found of recordsIn(row.value, profile)) {
        if (found) return 'view' in found || isOnlyOtlp(profile) ? 'own' : 'readable';
        empty = false;
      }
      empty &&= !row.fault;
      if (!row.blank && ++rows >= SAMPLE_ROWS) return empty ? 'readable' : 'none';
    }
  }
  return empty && rows > 0 ? 'readable' : 'none';
}

async function read(
  input: ImportInput,
  profile: Profile,
  census: Census,
  { intake, observer }: ImportContext,
): Promise<void> {
  const switchboard = new Switchboard(intake, input.uri, profileFormat(profile, census));
  const stranger = `it lacks the fields of a ${profile.name} record`;
  const containers = [...cuttableKeys(profile).keys];
  const holdsMany = (row: unknown): boolean =>
    Array.isArray(row) || containers.some((key) => typeof fields(row)[key] === 'object');
  let [position, number] = [0, 0];
  const reject = (reason: string): string => {
    switchboard.generic.count('rejected');
    return reason;
  };
  const push = (found: Found): string | undefined => {
    const part = found !== undefined && 'view' in found && !found.shape.counted;
    if (!part) number++;
    const arrival = { position: ++position, time: input.time, time_source: 'file' as const, part };
    if (!found) return reject(stranger);
    return 'view' in found ? switchboard.generic.push(found, arrival) : switchboard.push(found, arrival);
  };
  try {
    for await (const batch of rowsOf(input, profile)) {
      for (const { line, value, fault, blank } of batch) {
        if (blank) switchboard.generic.count('blank');
        else if (fault) observer.rejected(input.uri, line, reject(fault));
        for (const found of recordsIn(value, profile)) {
          const reason = push(found);
          if (reason) observer.rejected(input.uri, line, holdsMany(value) ? `record ${number}: ${reason}` : reason);
          if (position % RECORDS_AT_ONCE === 0) await switchboard.advance();
        }
      }
      if (observer.signal.aborted) return;
    }
  } finally {
    await switchboard.advance();
  }
}

export function profileImporter(profile: Profile): StreamImporter {
  const census = emptyCensus();
  return {
    name: profile.name,
    version: profile.version,
    fit: (input, sample) => fitOf(input, profile, sample),
    take: (input, context) => read(input, profile, census, context),
    whyNoRun: () => whyNoRun(census, profile),
  };
}
