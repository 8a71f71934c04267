// The `exclude` redactor, which drops whole projects.
import { z } from 'zod';
import { checkoutOnDisk } from '../../../core/files/git.js';
import { configuredPath } from '../../../core/plugin/host.js';
import { definePlugin } from '../../../core/plugin/plugin.js';
import { inMainCheckout } from '../../../core/util/checkouts.js';
import { memoized } from '../../../core/util/memoized.js';
import { folderMatcher } from './folder-matcher.js';

const MAX_CACHED = 50_000;

// A bare name could mean "anywhere" or "beside the config", and a wrong guess would store what was to be left out.
const project = z
  .string()
  .regex(
    /^(?:[/\\]|(?:~|\.\.?|\*\*)(?:[/\\]|$)|[A-Za-z]:[/\\])/,
    'start it with /, ~/ or ./, or with **/ for anywhere',
  );

export const excludeRedactor = definePlugin({
  kind: 'redactor',
  type: 'exclude',
  description: 'Keeps nothing of the sessions and skills in the projects that you name.',
  config: z.strictObject({
    projects: z.array(project).describe('Folders or globs. Subfolders are included.'),
  }),
  create({ projects }, services) {
    const matchers = projects.map((entry) => folderMatcher(entry, (file) => configuredPath(file, services)));
    const isListed = (folder: string): boolean => matchers.some((matches) => matches(folder));
    const isInListedRepository = (folder: string): boolean => {
      const checkout = checkoutOnDisk(folder);
      const main = inMainCheckout(folder, checkout && [checkout]);
      return main !== folder && isListed(main);
    };
    return { excludes: memoized((folder) => isListed(folder) || isInListedRepository(folder), MAX_CACHED) };
  },
});
