import { z } from 'zod';
import { configuredPath } from '../../../core/plugin/host.js';
import { definePlugin } from '../../../core/plugin/plugin.js';
import { folderMatcher } from './folder-matcher.js';

const MAX_ANSWERS = 50_000;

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
    const answers = new Map<string, boolean>();
    return {
      excludes(folder) {
        const answer = answers.get(folder) ?? matchers.some((matches) => matches(folder));
        if (answers.size >= MAX_ANSWERS) answers.clear();
        answers.set(folder, answer);
        return answer;
      },
    };
  },
});
