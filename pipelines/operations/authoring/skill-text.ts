// Reads a version's SKILL.md again, from disk or from a session file. It stays in memory, for one answer.
import fs from 'node:fs/promises';
import path from 'node:path';
import {
  type LinesRequest,
  NO_TEXT,
  type SkillLines,
  type SkillText,
  skillLines,
} from '../../../core/analysis/authoring/skill-lines.js';
import { skillReport } from '../../../core/analysis/skill-report.js';
import { followLines } from '../../../core/expectations/stated/follow-lines.js';
import { lineWordsOf } from '../../../core/expectations/stated/line-words.js';
import { skillTextsSeenIn } from '../../../core/facts/skill-text.js';
import type { SkillVersion } from '../../../core/model/skill.js';
import { fingerprintOf, matchFingerprint, withoutFrontmatter } from '../../../core/skills/fingerprint.js';
import { readTextFile } from '../../../core/skills/text-file.js';
import type { Reader } from '../../../core/store/db/connection.js';
import { findRun } from '../../../core/store/read/runs.js';
import { foldersOfVersion, sourcesOfVersion } from '../../../core/store/read/text-places.js';
import { versionsOf } from '../../../core/store/write/skill-catalog.js';
import { isSkillFile } from '../../../core/util/paths.js';
import { redactSecrets } from '../../../plugins/redactors/secrets/index.js';
import type { Runtime } from '../../runtime/runtime.js';
import { knownAgents } from '../known-agents.js';
import { rereadSource } from '../reread.js';

type Parts = Pick<Runtime, 'wiring' | 'openIntake'>;

/** The text with the version's own line numbers, if it is that version. A session's copy mostly lacks the frontmatter. */
function asVersion(text: string, version: SkillVersion): string | undefined {
  if (matchFingerprint(fingerprintOf(text), version) !== 'whole') return undefined;
  if (version.line_words === undefined || version.line_words === lineWordsOf(text)) return text;
  // Only the body is known to be this version's.
  const body = withoutFrontmatter(text);
  const [from = 0, to = 0] = [...followLines(lineWordsOf(body), version.line_words)].sort(([a], [b]) => b - a)[0] ?? [];
  return to >= from
    ? '\n'.repeat(to - from) + body
    : body
        .split('\n')
        .slice(from - to)
        .join('\n');
}

async function fromDisk(folder: string): Promise<string | undefined> {
  const name = folder.endsWith('.md') ? '' : (await fs.readdir(folder)).find(isSkillFile);
  const file = path.join(folder, name ?? 'SKILL.md');
  return (await fs.stat(file)).isFile() ? (await readTextFile(file)).text : undefined;
}

async function findText(runtime: Parts, db: Reader, version: SkillVersion): Promise<SkillText> {
  const isExcluded = (file: string): boolean => runtime.wiring.routes.some(({ redaction }) => redaction.excludes(file));
  for (const folder of await foldersOfVersion(db, version.digest)) {
    const read = isExcluded(folder) ? undefined : await fromDisk(folder).catch(() => undefined);
    const text = read && asVersion(read, version);
    if (text) return { text, text_source: 'disk' };
  }
  for (const source of await sourcesOfVersion(db, version.digest)) {
    const seen = await skillTextsSeenIn(() => rereadSource(runtime, source).catch(() => undefined));
    const text = seen.map((each) => asVersion(each, version)).find(Boolean);
    if (text) return { text, text_source: 'session' };
  }
  return NO_TEXT;
}

/** Secrets are hidden even where the config has no redactor for them. The lines keep their numbers. */
function redacted(text: string, { wiring }: Parts): string {
  const redactions = [...new Map(wiring.routes.map(({ redaction }) => [redaction.digest, redaction])).values()];
  const clean = (part: string): string => redactSecrets(redactions.reduce((done, each) => each.once(done), part));
  // A private key is found only as a whole, over its many lines.
  const withoutKeys = text.replace(
    /-----BEGIN [A-Z ]*PRIVATE KEY[\s\S]*?(?:-----END [A-Z ]*-----|$)/g,
    (key) => clean(key).replaceAll('\n', '') + '\n'.repeat(key.split('\n').length - 1),
  );
  return withoutKeys.split('\n').map(clean).join('\n');
}

export async function readSkillText(runtime: Parts, db: Reader, version: SkillVersion): Promise<SkillText> {
  const found = await findText(runtime, db, version);
  return { ...found, text: found.text && redacted(found.text, runtime) };
}

export async function linesWithText(
  db: Reader,
  { without_text, ...request }: LinesRequest & { without_text?: boolean },
  runtime: Runtime,
): Promise<SkillLines> {
  const { version: _, ...scope } = request;
  const report = await skillReport(db, scope, await knownAgents(runtime));
  return skillLines(db, report, request, async (version) =>
    without_text ? NO_TEXT : readSkillText(runtime, db, version),
  );
}

export async function textOfRun(
  db: Reader,
  { id, without_text }: { id: string; without_text?: boolean },
  runtime: Parts,
): Promise<SkillText> {
  const digest = (await findRun(db, id)).version?.digest ?? '';
  const version = (await versionsOf(db, [digest])).get(digest);
  return version && !without_text ? readSkillText(runtime, db, version) : NO_TEXT;
}
