// Validates and redacts an explainer's answer before it is stored. The answer is treated as untrusted.
import { z } from 'zod';
import { shortRunId, shortVersion } from '../model/short-ids.js';
import { unique } from '../util/lists.js';
import { statusOf, statusWords } from '../model/run-status.js';
import type { Run } from '../model/run.js';
import type { Dossier, Inference } from '../plugin/explainer.js';

const MOST_INFERENCES = 10;

export interface Cited {
  kind: 'event' | 'run' | 'version';
  id: string;
  /** What it is, in sri's own words. */
  label: string;
}

export interface CitedInference extends Omit<Inference, 'evidence'> {
  grade: 'inferred';
  evidence: Cited[];
}

export interface Admitted {
  inferences: CitedInference[];
  /** How many were malformed, or cited what does not exist. */
  dropped: number;
}

const sentence = z.string().trim().min(1).max(1000);

const INFERENCE = z.object({
  code: z.string().regex(/^[a-z][a-z0-9_]{0,63}$/),
  message: sentence,
  next_step: sentence,
  evidence: z.array(z.string()).min(1).max(50),
  missing: z.array(sentence).min(1).max(10),
});

const runLabel = (run: Run): string =>
  `run ${shortRunId(run.id)}: ${statusWords(statusOf(run))}, ${run.agent}, ${run.started_at.slice(0, 10)}`;

/** Of the events, only those in `wanted`: a run may have 100,000. */
function citable({ run, history, skills }: Dossier, wanted: ReadonlySet<string>): Map<string, Cited> {
  const version = (id: string, skill: string): Cited => ({
    kind: 'version',
    id,
    label: `${skill} at version ${shortVersion(id)}`,
  });
  const events = run.timeline.flatMap(({ label, exit_code, evidence }) =>
    evidence
      .filter(({ event_id }) => wanted.has(event_id))
      .map(
        ({ event_id: id }): Cited => ({ kind: 'event', id, label: exit_code ? `${label} (exit ${exit_code})` : label }),
      ),
  );
  const runs = [...history, run].flatMap((each): Cited[] => [
    { kind: 'run', id: each.id, label: runLabel(each) },
    ...(each.version ? [version(each.version.digest, each.skill)] : []),
  ]);
  const all = [...events, ...runs, ...skills.map((skill) => version(skill.version, skill.name))];
  return new Map(all.map((cited) => [cited.id, cited]));
}

/** Keeps the inferences that are well formed and cite only the dossier. Their grade is not the explainer's to choose. */
export function admitInferences(answer: unknown, dossier: Dossier, redact = (text: string): string => text): Admitted {
  if (!Array.isArray(answer)) throw new Error('its answer is not a list');
  const parsed = answer.flatMap((given) => INFERENCE.safeParse(given).data ?? []);
  const known = citable(dossier, new Set(parsed.flatMap(({ evidence }) => evidence)));
  const valid = parsed.flatMap((data): CitedInference[] => {
    if (!data.evidence.every((id) => known.has(id))) return [];
    return [
      {
        grade: 'inferred',
        code: redact(data.code),
        message: redact(data.message),
        next_step: redact(data.next_step),
        evidence: unique(data.evidence).map((id) => known.get(id) as Cited),
        missing: data.missing.map((signal) => redact(signal)),
      },
    ];
  });
  return { inferences: valid.slice(0, MOST_INFERENCES), dropped: answer.length - valid.length };
}
