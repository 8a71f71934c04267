// Formats `sri skills --agent NAME` by project and state, for an agent whose skills the user must enable.
import type { SkillRow } from '../../../core/analysis/skills.js';
import { groupBy, plural } from '../../../core/util/lists.js';
import type { ConsentTrait } from '../../../core/plugin/agent.js';
import { unavailableReasonOf } from '../../../core/skills/unavailable-reasons.js';
import { table } from '../table.js';
import { color, plain, wrap } from '../terminal.js';
import { withTilde } from './words.js';

const SECTIONS: readonly [title: string, states: SkillRow['state'][], always: boolean][] = [
  ['Active', ['active'], true],
  ['Available', ['available'], true],
  ['Disabled', ['disabled'], true],
  ['Missing', ['missing'], true],
  ['Skipped', ['invalid', 'shadowed'], false],
  ['Only in runs', ['runs_only'], false],
  ['Removed', ['removed'], false],
];

const useOf = ({ runs, failures, ok_unchecked }: SkillRow): string =>
  runs === 0
    ? ''
    : plural(runs, 'run') +
      (failures > 0 ? `, ${failures} failed` : '') +
      (ok_unchecked > 0 ? `, ${ok_unchecked} unchecked` : '');

function noteOn(skill: SkillRow, consent: ConsentTrait): string {
  if (skill.state === 'active') return `about ${plural(skill.listing_tokens, 'token')}`;
  if (skill.state === 'runs_only') return '';
  const shortened = {
    ...skill,
    state: skill.state,
    path: withTilde(skill.path ?? ''),
    shadowed_by: skill.shadowed_by && withTilde(skill.shadowed_by),
  };
  const unavailable = unavailableReasonOf(skill.name, shortened, consent);
  if (!unavailable || skill.state === 'removed') return '';
  return skill.state === 'available' || skill.state === 'disabled' ? unavailable.command : unavailable.words;
}

function sectionsOf(skills: readonly SkillRow[], consent: ConsentTrait): string[] {
  // One table for all sections keeps their columns in line.
  const lines = table(
    skills,
    [
      { title: '', text: (skill) => skill.name, whole: true },
      { title: '', text: (skill) => skill.scope, paint: color.dim, whole: true },
      { title: '', text: useOf, whole: true },
      { title: '', text: (skill) => noteOn(skill, consent), paint: color.dim },
    ],
    { header: false, indent: '  ' },
  ).split('\n');
  return SECTIONS.flatMap(([title, states, always]) => {
    const own = lines.filter((_, at) => states.some((state) => state === skills[at]?.state));
    if (own.length === 0 && !always) return [];
    return [[color.bold(`${title} (${own.length})`), ...own].join('\n')];
  });
}

export function skillSections(skills: readonly SkillRow[], consent: ConsentTrait): string {
  const projects = [...groupBy(skills, (skill) => skill.project ?? '')].sort(([a], [b]) => a.localeCompare(b));
  const advice =
    'Only active skills are offered. `sri skills inspect DIR` says whether one asks for shell or browser use, and `sri skills why NAME` how to fix one.';
  return [
    ...projects.flatMap(([project, own]) => [color.underline(plain(withTilde(project))), ...sectionsOf(own, consent)]),
    color.dim(wrap(advice)),
  ].join('\n\n');
}
