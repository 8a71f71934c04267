// The contract of an explainer, which suggests causes for a run when `sri explain` asks.
import type { RunDetail } from '../model/run-detail.js';
import type { Run } from '../model/run.js';

/** A skill that is installed now, for the run's agent and project. */
export interface NearbySkill {
  name: string;
  description: string | null;
  /** The digest of its files. */
  version: string;
}

/** A copy of all that an explainer is shown. Changes to it never reach the store. */
export interface Dossier {
  run: RunDetail;
  /** The runs of the same skill that are nearest in time, by any agent. Oldest first, and `run` is among them. */
  history: Run[];
  /** The skills that the model may choose from, the run's own included. */
  skills: NearbySkill[];
}

/** An uncertain explanation. One that cites nothing, or something that is not in the dossier, is dropped. */
export interface Inference {
  /** Names the kind of explanation, in snake_case. */
  code: string;
  message: string;
  next_step: string;
  /** Ids of the run's events, ids of runs, and digests of versions. */
  evidence: string[];
  /** The signals that would confirm or refute it, and that are not on record. At least one. */
  missing: string[];
}

export interface Explainer {
  /** The explainer is fast and uses no network, so it is asked every time. Other explainers' answers are cached. */
  offline?: boolean;
  /** Returns an empty list if it has no explanation. */
  explain(dossier: Dossier, signal: AbortSignal): Inference[] | Promise<Inference[]>;
}
