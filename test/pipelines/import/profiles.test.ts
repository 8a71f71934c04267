import { expect, test } from 'vitest';
import { withRuntime } from '../../support/in-process.js';
import { Sandbox } from '../../support/sandbox.js';

test('no two profiles are described alike', () =>
  withRuntime(new Sandbox(), async ({ ask }) => {
    const profiles = await ask('profiles', {});
    expect(profiles.map(({ name }) => name)).toEqual(expect.arrayContaining(['events', 'forwarded']));
    const alike = profiles.filter((one) =>
      profiles.some((other) => other !== one && other.description === one.description),
    );
    expect(alike).toEqual([]);
  }));
