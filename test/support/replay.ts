// Records through a real adapter, the allow-list and the engine, without a store.
import { reconstruct } from '../../core/lifecycle/reconstruct.js';
import { groupBy } from '../../core/util/lists.js';
import { AdapterTrial } from '../../core/test-kit/run-adapter.js';
import { Redaction } from '../../core/privacy/redaction.js';

export function adapt(format, records, redactors: object[] = []) {
  const adaptation = new AdapterTrial(format, format.begin(''), new Redaction(redactors, ''));
  const refusals = records.flatMap(
    (record, position) => adaptation.push(record, { position, time: 0, time_source: 'file' }) ?? [],
  );
  return { ...adaptation.take(), refusals, adaptation, savedState: adaptation.storable(adaptation.adapter.state) };
}

/** Each file is a list of records. Of two copies of an event the earlier is kept, as in the store. */
export function replay(
  format,
  files,
  { skills = [], traits = {} }: { skills?: { sighting; version }[]; traits?: object } = {},
) {
  const read = files.map((records) => adapt(format, records));
  const refusals = read.flatMap((each) => each.refusals);
  if (refusals.length > 0) throw new Error(refusals.join('; '));
  const copies = read.flatMap((each) => each.events).sort((a, b) => b.time - a.time);
  const events = [...new Map(copies.map((event) => [event.id, event])).values()].reverse();
  const history = {
    sightings: skills.map((each) => each.sighting),
    versions: new Map(skills.map(({ version }) => [version.digest, version])),
  };
  const capabilities = new Map([[format.name, format.capabilities]]);
  const results = [...groupBy(events, (event) => (event as { session_id }).session_id).values()].map((own) =>
    reconstruct({ events: own, skills: history, traits, capabilities } as never),
  );
  return { runs: results.flatMap((each) => each.runs), sessions: results.map((each) => each.session) };
}
