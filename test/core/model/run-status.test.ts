import { expect, test } from 'vitest';
import { withDefaults } from '../../../core/model/run-defaults.js';
import { headlineOf } from '../../../core/model/run-status.js';
import { FAILED, SKIPPED, UNCHECKED, check, runsOf } from '../analysis/support.js';

const waits = { code: 'awaiting_answer', verdict: 'incomplete' };

test.each([
  ['ok', {}],
  ['failed at Resources', FAILED],
  ['failed at Execution', { ...FAILED, stages: { resources: 'not_observed', execution: 'failed' } }],
  ['failed', { ...FAILED, stages: { resources: 'not_observed' } }],
  ['needs review at Resources', SKIPPED],
  ['unchecked: nothing observable', UNCHECKED],
  ['unchecked: text unknown', { ...UNCHECKED, version: null }],
  ['unchecked: channel blind', { checks: [check('a.sh', 'not_evaluable')] }],
  ['incomplete', { ...UNCHECKED, verdict: 'incomplete' }],
  ['incomplete at Outcome', { verdict: 'incomplete', stages: { outcome: 'failed' } }],
  ['awaiting an answer', { verdict: 'incomplete', findings: [waits] }],
  ['incomplete, deviated', { ...SKIPPED, verdict: 'incomplete' }],
])('the headline "%s"', (headline, fields) => {
  expect(headlineOf(withDefaults(runsOf(1, fields)[0] as never))).toBe(headline);
});
