// Finds the skills whose files agents use although they never load them, so that they are not called unused.
import type { Reader } from '../store/db/connection.js';
import { folderOf } from '../util/paths.js';
import type { SkillCopies } from './skill-copies.js';

const paths = (field: string): string => `unnest(json_extract_string(fact, '$.steps[*].${field}'))`;

/** A script that any session ran, or a file that a run of another skill read and that its session did not edit. */
const USED_FILES = `
  with calls as materialized (
    select id, agent, session_id, fact from normalized.events
    where starts_with(type, 'tool.') and contains(fact, 'skills/'))
  select ${paths('script')} as path from calls
  union select path from (
    select agent, session_id, ${paths('reads[*]')} as path from calls where id in (select event_id from relationship.links)
    except select agent, session_id, ${paths('writes[*]')} from calls)`;

export async function copiesUsedWithoutRun(db: Reader, { installs, inMain }: SkillCopies): Promise<string[]> {
  const copyAt = new Map(
    installs.flatMap(({ path, real_path, copy }) => [path, real_path].map((at) => [inMain(at), copy])),
  );
  const holderOf = (path: string): string[] => {
    const folder = folderOf(path);
    if (folder === path) return [];
    const copy = copyAt.get(folder);
    return copy === undefined ? holderOf(folder) : [copy];
  };
  return (await db.all<{ path: string }>(USED_FILES)).flatMap(({ path }) => holderOf(inMain(path)));
}
