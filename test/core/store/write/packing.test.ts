import { expect, test } from 'vitest';
import { PackedEvents, packEvents, unpackEvents } from '../../../../core/store/write/packing.js';
import { adapt } from '../../../support/replay.js';
import { SOURCES, decoded } from '../../../support/sources.js';

const events = SOURCES.flatMap(({ format, records }) => adapt(format, decoded(format, records)).events);

test("every recording's events come out of their packing as they went in", () => {
  expect(unpackEvents(packEvents(events))).toEqual(events);
});

test('a batch gives each stretch its origin, whatever a sender is called', () => {
  const origins = [{ source_id: 'a' }, { source_id: 'b', sender: '"}]\\', mirrored: true }];
  const batch = new PackedEvents();
  for (const origin of origins) for (const some of [[], events.slice(0, 1)]) batch.add(origin, packEvents(some));
  expect(JSON.parse(batch.toString())).toMatchObject(origins.map((origin) => ({ ...origin, id: [events[0].id] })));
  expect(batch.length).toBe(2);
});
