// Makes an importer for `sri import` from a profile.
import { fields } from '../../../core/util/json.js';
import type { Fit, ImportContext, ImportInput, StreamImporter } from '../../../core/plugin/importer.js';
import { RecordRouter } from '../../receivers/otlp/route-records.js';
import { rowsOf } from './containers/rows.js';
import { type ExportCounts, emptyCounts } from './drafts.js';
import { profileFormat } from './profile-format.js';
import type { Profile } from './profile/compile.js';
import { type Found, recordFinder, splitKeysOf } from './walk.js';
import { whyNoRun } from './why-none.js';

const SAMPLE_ROWS = 200;
const RECORDS_AT_ONCE = 250;

/** Some vendors also export plain OTLP. That is the format of the profile that reads nothing else. */
const isOnlyOtlp = (profile: Profile): boolean =>
  profile.layers.every((layer) => Object.values(layer.records ?? {}).every((shape) => !shape.when));

async function fitOf(input: ImportInput, profile: Profile, sample: number): Promise<Fit> {
  const recordsIn = recordFinder(profile, input.uri);
  let rows = 0;
  let empty = true;
  for await (const batch of rowsOf(input, profile, sample)) {
    for (const row of batch) {
      for (const found of recordsIn(row.value)) {
        if (found) return 'view' in found || isOnlyOtlp(profile) ? 'own' : 'readable';
        empty = false;
      }
      empty &&= !row.error;
      if (!row.blank && ++rows >= SAMPLE_ROWS) return empty ? 'readable' : 'none';
    }
  }
  return empty && rows > 0 ? 'readable' : 'none';
}

async function read(
  input: ImportInput,
  profile: Profile,
  counts: ExportCounts,
  { intake, observer }: ImportContext,
): Promise<void> {
  const router = new RecordRouter(intake, input.uri, profileFormat(profile, counts));
  const recordsIn = recordFinder(profile, input.uri);
  const notARecord = `it lacks the fields of a ${profile.name} record`;
  const containers = [...splitKeysOf(profile).keys];
  const holdsMany = (row: unknown): boolean =>
    Array.isArray(row) || containers.some((key) => typeof fields(row)[key] === 'object');
  let [position, number] = [0, 0];
  const reject = (reason: string): string => {
    router.generic.count('rejected');
    return reason;
  };
  const push = (found: Found): string | undefined => {
    const part = found !== undefined && 'view' in found && !found.shape.counted;
    if (!part) number++;
    const arrival = { position: ++position, time: input.time, time_source: 'file' as const, part };
    if (!found) return reject(notARecord);
    return 'view' in found ? router.generic.push(found, arrival) : router.push(found, arrival);
  };
  try {
    for await (const batch of rowsOf(input, profile)) {
      for (const { line, value, error, blank } of batch) {
        if (blank) router.generic.count('blank');
        else if (error) observer.rejected(input.uri, line, reject(error));
        for (const found of recordsIn(value)) {
          const reason = push(found);
          if (reason) observer.rejected(input.uri, line, holdsMany(value) ? `record ${number}: ${reason}` : reason);
          if (position % RECORDS_AT_ONCE === 0) await router.advance();
        }
      }
      if (observer.signal.aborted) return;
    }
  } finally {
    await router.advance();
  }
}

export function profileImporter(profile: Profile): StreamImporter {
  const counts = emptyCounts();
  return {
    name: profile.name,
    version: profile.version,
    fit: (input, sample) => fitOf(input, profile, sample),
    take: (input, context) => read(input, profile, counts, context),
    whyNoRun: () => whyNoRun(counts, profile),
  };
}
