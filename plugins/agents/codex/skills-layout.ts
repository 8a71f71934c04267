// Tells from a path alone whether a folder is a Codex skill. The engine uses this to find activations.
import { baseName } from '../../../core/agents.js';
import { resolvePath } from '../../../core/index.js';

// `…` is a folder that the evidence does not name, such as $CODEX_HOME.
const CODEX_HOME = String.raw`(?:(?:^|/)\.codex|^…)`;
const IN_PLUGIN = new RegExp(`${CODEX_HOME}/plugins/cache/[^/]+/([^/]+)/[^/]+/.`);
const IN_SKILLS = new RegExp(String.raw`(?:${CODEX_HOME}|(?:^|/)\.agents|^/etc/codex)/skills/(?!\.system$).`);

/**
 * The name of the skill in `folder`, if Codex looks for skills there. Only the text is used, since the path may be
 * from another machine, so the result is the folder's name where Codex would use the one in the frontmatter.
 */
export function codexSkillInFolder(folder: string): string | undefined {
  const clean = resolvePath(folder.replaceAll('\\', '/'));
  const plugin = IN_PLUGIN.exec(clean)?.[1];
  if (plugin !== undefined) return `${plugin}:${baseName(clean)}`;
  return IN_SKILLS.test(clean) ? baseName(clean) : undefined;
}
