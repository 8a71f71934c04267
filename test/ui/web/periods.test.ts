import { expect, test } from 'vitest';
import { everyPeriod } from '../../../ui/web/views/overview/periods.js';

const verdicts = { failed: 1, incomplete: 0, needs_review: 0, ok: 3 };

test.each([
  ['hour', '2026-03-28T20:00Z', '2026-03-29T20:00Z', 25],
  ['day', '2026-10-20', '2026-11-05', 17],
  ['week', '2026-01-05', '2026-06-01', 22],
  ['month', '2023-12-01', '2026-03-01', 28],
])('the axis has every %s, with or without runs', (period, first, last, length) => {
  const buckets = everyPeriod({
    period,
    by_time: [first, last].map((start) => ({ start, verdicts, ok_unchecked: 1 })),
  } as never);
  expect(buckets.map(({ ok }) => ok)).toEqual([2, ...Array(length - 2).fill(0), 2]);
  expect(buckets[0]?.unchecked).toBe(1);
});
