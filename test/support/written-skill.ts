// A story whose skills are given as the text of their SKILL.md, so that the extractor and the engine are tested together.
import { extractExpectations } from '../../core/expectations/extract.js';
import { Story, skill } from './story.js';

const FILES = ['notes.md', 'bin/sum.sh', 'bin/check.sh', 'review-prompt.md'];

export const written = (name, body) =>
  skill(name, extractExpectations({ body, firstLine: 1, folderName: name, files: FILES }).expectations, {
    files: FILES,
  });

/** A first turn in which the skill `k`, with these numbered steps, has been loaded. */
export const withSteps = (steps: string[], ...others) =>
  new Story(written('k', steps.map((step, at) => `${at + 1}. ${step}`).join('\n')), ...others).turn().load('k');

export const alarmsOf = (run) =>
  run.checks
    .filter(({ status }) => status === 'violated' || status === 'needs_review')
    .map(({ line, status }) => `${line} ${status}`);
