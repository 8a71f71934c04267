import { expect, test } from 'vitest';
import { START, Story, required, skill } from '../../../support/story.js';

const version = (digest, since, more = {}) => skill('k', [required('command', digest)], { digest, since, ...more });
const judgedBy = (versions, text = {}) => {
  const { run } = new Story(...versions).turn().load('k', text).end();
  return run.version && `${run.version.digest} ${run.version.basis}`;
};
const [BEFORE, AFTER] = [START - 1000, START + 1000];

test('a run is judged by the version on disk when it ran', () => {
  expect(judgedBy([version('v1', 0), version('v2', BEFORE), version('v3', AFTER)])).toBe('v2 time');
});

test('before any sighting the first stands in, however many edits follow, and the run says so', () => {
  expect(judgedBy([version('v1', AFTER), version('v2', AFTER + 1)])).toBe('v1 assumed');
});

test('the text in the session beats the time', () => {
  const versions = [version('v1', 0, { fingerprint: 'aaaaa' }), version('v2', BEFORE, { fingerprint: 'bbbbb' })];
  expect(judgedBy(versions, { fingerprint: 'aaaaa' })).toBe('v1 recognised');
  expect(judgedBy(versions, { fingerprint: 'ccccc' })).toBe('v2 assumed');
});

test('of versions with one text, the time chooses', () => {
  const same = { fingerprint: 'aaaaa' };
  expect(judgedBy([version('v1', 0, same), version('v2', AFTER, same)], same)).toBe('v1 recognised');
});

test('a namesake elsewhere is not the skill when the text differs', () => {
  const other = version('other', 0, { path: '/home/u/skills/k', project: null, fingerprint: 'bbbbb' });
  expect(judgedBy([other], { fingerprint: 'aaaaa' })).toBeNull();
  expect(judgedBy([other], { fingerprint: 'bbbbb' })).toBe('other recognised');
});

test('by name alone, it is the one in reach that was not shadowed and was there first', () => {
  const at = (path, since, more = {}) => version(path, since, { path: `/${path}`, ...more });
  const versions = [
    at('abroad', 0, { project: '/work/other' }),
    at('hidden', 0, { state: 'shadowed' }),
    at('user', 0, { project: null }),
    at('later', AFTER),
  ];
  expect(judgedBy(versions, { dir: undefined })).toBe('user time');
});
