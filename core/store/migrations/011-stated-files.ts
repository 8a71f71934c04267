// Each expectations file, as it last compiled for each agent that has its skill.
export const STATED_FILES = `
create table evidence.stated_files (agent varchar not null, id varchar not null, body json not null);
`;
