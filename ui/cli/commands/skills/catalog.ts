// `sri skills catalog`: prints the list of skills that an agent shows its model.
import path from 'node:path';
import { UserError, causeOf } from '../../../../core/util/errors.js';
import { plural } from '../../../../core/util/lists.js';
import type { Agent } from '../../../../core/plugin/agent.js';
import type { Listing } from '../../../../core/skills/finder-types.js';
import { readSkillFolder } from '../../../../core/skills/read-folder.js';
import type { ReportingSearch } from '../../../../core/skills/skill-finder.js';
import { tokensIn } from '../../../../core/skills/tokens.js';
import { foldersUp } from '../../../../core/skills/walk.js';
import { loadAgents } from '../../agents.js';
import type { GlobalOptions } from '../../options.js';
import { withTilde } from '../../render/words.js';
import { note, plain, print, printJson, terminalLog } from '../../terminal.js';

type Options = GlobalOptions & { agent?: string; project?: string };

async function chosenAgent(options: Options): Promise<Agent> {
  const able = (await loadAgents(options)).filter(({ skills }) => skills?.listings !== undefined);
  const [agent, other] = able.filter(({ name }) => (options.agent ?? name) === name);
  if (agent && !other) return agent;
  throw new UserError(
    options.agent === undefined ? 'No agent is named.' : `sri cannot tell what "${options.agent}" shows its model.`,
    `Give --agent with one of: ${able.map(({ name }) => name).join(', ')}.`,
  );
}

async function listingOf(agent: Agent, given: string | undefined): Promise<Listing> {
  const projects = foldersUp(path.resolve(given ?? '.'));
  const skipped = (file: string, reason: string): void => terminalLog.warn(`skipped ${withTilde(file)}: ${reason}`);
  const read: ReportingSearch['read'] = (folder) =>
    readSkillFolder(folder).catch((cause: unknown) => {
      skipped(folder, causeOf(cause));
      return undefined;
    });
  const search: ReportingSearch = { projects, read, skipped };
  const all = (await agent.skills?.listings?.(search)) ?? [];
  const [nearest] = projects.flatMap((folder) => all.filter(({ project }) => project === folder));
  const listing = nearest ?? (given === undefined && all.length === 1 ? all[0] : undefined);
  if (listing) return listing;
  throw new UserError(
    `${projects[0]} is in no workspace of ${agent.title}.`,
    all.length === 0
      ? `Start ${agent.title} there once.`
      : `Give --project with one of: ${all.map(({ project }) => withTilde(project)).join(', ')}.`,
  );
}

export async function printCatalog(options: Options): Promise<void> {
  const agent = await chosenAgent(options);
  const listing = await listingOf(agent, options.project);
  const tokens = tokensIn(listing.text);
  if (options.json) return printJson({ agent: agent.name, ...listing, tokens });
  const summary = `${plural(listing.skills.length, 'active skill')} in ${withTilde(listing.project)}`;
  if (listing.text !== '') print(...listing.text.split('\n').map(plain), '');
  print(plain(`${summary}: about ${plural(tokens, 'token')} in every request.`));
  for (const each of listing.notes) note(each);
}
