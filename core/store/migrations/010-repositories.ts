// The checkouts that were seen on this machine, and each run's repository, which `upgradeRuns` fills.
export const REPOSITORIES = `
create table evidence.checkouts (agent varchar not null, path varchar not null, repository varchar not null);
alter table finding.runs add column repository varchar;
`;
