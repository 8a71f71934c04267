// Columns for totals and filters. They stay null until `upgradeRuns` has filled them.
export const ADHERENCE = `
alter table finding.runs add column adherence varchar;
alter table finding.runs add column parent_run_id varchar;
alter table finding.runs add column attention varchar;
alter table finding.runs add column finding_stage varchar;
alter table finding.runs add column refusals integer;
alter table finding.runs add column interrupts integer;
alter table finding.runs add column skill_edits integer;
alter table finding.runs add column failed_steps integer;
`;
