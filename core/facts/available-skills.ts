// Reads the `<available_skills>` block by which several agents list their skills in the system prompt.
import type { FactOf } from '../model/facts.js';
import { folderOf, isAbsolute, isSkillFile, resolvePath } from '../util/paths.js';
import { listedDescription } from './listed-description.js';

const [OPENING, CLOSING] = ['<available_skills>\n', '</available_skills>'];
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", '#39': "'" };

function tagged(entry: string, tag: string): string | undefined {
  const [from, to] = [entry.indexOf(`<${tag}>`), entry.lastIndexOf(`</${tag}>`)];
  if (from < 0 || to < from) return undefined;
  const content = entry.slice(from + tag.length + 2, to);
  return content.replace(/&(amp|lt|gt|quot|apos|#39);/g, (_, name: string) => ENTITIES[name] ?? '');
}

/** The fact for the last such block in a system prompt, if it has one. A `<location>` gives a folder if it is a SKILL.md. */
export function availableSkills(prompt: string): FactOf<'skills.offered'> | undefined {
  const [from, to] = [prompt.lastIndexOf(OPENING), prompt.lastIndexOf(CLOSING)];
  if (from < 0 || to < from) return undefined;
  const skills = prompt
    .slice(from, to)
    .split('</skill>')
    .flatMap((entry) => {
      const [name, description] = [tagged(entry, 'name'), listedDescription(tagged(entry, 'description') ?? '')];
      const file = resolvePath(tagged(entry, 'location') ?? '');
      const dir = isAbsolute(file) && isSkillFile(file) ? folderOf(file) : undefined;
      return name === undefined ? [] : [{ name, dir, description, undescribed: !description || undefined }];
    });
  return { type: 'skills.offered', skills, characters: to + CLOSING.length - from };
}

/** A skill's entry in such a block, for `Offer.entry`. */
export const availableSkillEntry = (name: string, description: string, location: string): string =>
  `  <skill>\n    <name>${name}</name>\n    <description>${description}</description>\n    <location>${location}</location>\n  </skill>\n`;
