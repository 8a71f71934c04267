import { expect, test } from 'vitest';
import { timeOf } from '../../../ui/shared/time.js';

test('a date is local unless it has a zone', () => {
  expect(timeOf('2028-02-29')).toBe(new Date(2028, 1, 29).getTime());
  expect(timeOf('2026-12-31T23:30')).toBe(new Date(2026, 11, 31, 23, 30).getTime());
  expect(timeOf('2026-03-01T00:30+02:00')).toBe(Date.UTC(2026, 1, 28, 22, 30));
});

test.each(['2026-02-29', '2026-02-31', '2026-04-31T10:00Z', '2026-13-01', '2026-01-00', '12/01/2026', '7', ''])(
  '"%s" is no time',
  (value) => expect(timeOf(value)).toBeNaN(),
);
