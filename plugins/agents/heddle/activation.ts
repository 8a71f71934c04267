// Reads which skills the user has enabled. Heddle calls that "activation", but it is not a run.
import { type InstalledSkill, type ReportingSearch, type SkillScope, settingsReader } from '../../../core/agents.js';
import { instant, z } from '../../../core/index.js';
import { type Workspace, activationFile } from './workspaces.js';

const word = z.string().min(1);

const activations = z.object({
  version: z.literal(1),
  skills: z.record(
    z.string(),
    z.object({
      name: word,
      source: z.enum(['project', 'user', 'built-in']),
      skillFilePath: word,
      status: z.enum(['active', 'disabled']),
      activatedAt: word,
      updatedAt: word,
    }),
  ),
});

export interface ActivationRecord {
  name: string;
  scope: SkillScope;
  file: string;
  consent: NonNullable<InstalledSkill['consent']>;
}

/** In the order in which the model is shown them. One bad record makes Heddle ignore the whole file. */
export function activationRecords(workspace: Workspace, skipped?: ReportingSearch['skipped']): ActivationRecord[] {
  const file = activationFile(workspace);
  const content = settingsReader(skipped)(file);
  const parsed = activations.safeParse(content);
  if (!parsed.success && Object.keys(content).length > 0)
    skipped?.(
      file,
      `${parsed.error.issues[0]?.path.join('.')} is not as Heddle writes it, so no skill counts as enabled`,
    );
  return Object.values(parsed.data?.skills ?? {}).map((record) => ({
    name: record.name,
    scope: record.source === 'built-in' ? 'builtin' : record.source,
    file: record.skillFilePath,
    consent: {
      enabled: record.status === 'active',
      first_at: instant(record.activatedAt) ?? 0,
      // A record without a time says nothing of the past.
      changed_at: instant(record.updatedAt) ?? Number.MAX_SAFE_INTEGER,
    },
  }));
}
