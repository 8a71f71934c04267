// Explains an import that found no run.
import { plural } from '../../../core/util/lists.js';
import type { ExportCounts } from './drafts.js';
import type { Profile } from './profile/compile.js';

/** "No run" may mean that no skill ran, or only that the export cannot show one. */
export function whyNoRun({ records, detailed, nameless, nameOnly, uses }: ExportCounts, profile: Profile): string[] {
  if (records === 0) return [];
  const omits = !detailed;
  const reasons = [
    omits && 'This export omits inputs and metadata, which is where a skill would be named.',
    nameless > 0 &&
      `${plural(nameless, 'record')} had a skill call or field, but the name is missing, withheld or not one word.`,
    (omits || nameless > 0) && profile.fullExport,
    uses > 0 && `${plural(uses, 'record')} used a skill's files, but its load is not in this export.`,
    !omits &&
      nameless + uses === 0 &&
      'No record has a skill attribute, a skill tag or a call of a skill tool, and none loads a SKILL.md.',
    nameOnly > 0 && `The name of ${plural(nameOnly, 'record')} has "skill" in it, but a name alone never makes a run.`,
  ];
  return reasons.filter((reason) => typeof reason === 'string');
}
