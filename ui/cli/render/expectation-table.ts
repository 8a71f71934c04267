// Formats a skill's expectations for `sri skills inspect`.
import type { Expectation } from '../../../core/model/expectation.js';
import { eitherName, expectationNames, isGeneric } from '../../../core/model/expectation-names.js';
import { table } from '../table.js';
import { color } from '../terminal.js';

interface Row {
  /** Absent on a row that adds a detail to the row above. */
  expectation?: Expectation;
  text: string;
}

/** What an expectation's name leaves out. */
function detailsOf(expectation: Expectation): string[] {
  const { any_of = [], flags = [], before = [], only_if, by_script, skill_line } = expectation;
  const unnamed = isGeneric(expectation) ? [] : any_of.filter(isGeneric);
  return [
    unnamed.length > 0 && `or ${eitherName(unnamed)}`,
    flags.length > 1 && `with one of ${flags.join(', ')}`,
    before.length > 0 && `before ${before.join(', ')}`,
    only_if && `only if you ${eitherName(only_if)}`,
    by_script && 'written by a script',
    skill_line !== undefined && `stands for SKILL.md:${skill_line}`,
  ].filter((detail) => typeof detail === 'string');
}

export function expectationTable(expectations: readonly Expectation[]): string {
  const names = expectationNames(expectations);
  const rows = expectations.flatMap((expectation, at): Row[] => [
    { expectation, text: names[at] ?? '' },
    ...detailsOf(expectation).map((detail) => ({ text: `  ${detail}` })),
  ]);
  return table(
    rows,
    [
      {
        title: 'LINE',
        text: ({ expectation }) => (expectation ? `${expectation.file ?? 'SKILL.md'}:${expectation.line}` : ''),
        paint: color.dim,
        whole: true,
      },
      { title: 'STRENGTH', text: ({ expectation }) => expectation?.strength ?? '', whole: true },
      { title: 'KIND', text: ({ expectation }) => expectation?.kind ?? '', whole: true },
      {
        title: 'EXPECTATION',
        text: ({ text }) => text,
        paint: (text, { expectation }) => (expectation ? text : color.dim(text)),
        // Never cut: the order and conditions, which authors check here, come last.
        whole: true,
      },
    ],
    { indent: '  ' },
  );
}
