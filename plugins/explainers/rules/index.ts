// The `rules` explainer, which applies a list of offline rules to a run.
import { z } from 'zod';
import type { Dossier, Inference } from '../../../core/plugin/explainer.js';
import { definePlugin } from '../../../core/plugin/plugin.js';
import { misnamedSkill, overlappingDescriptions } from './choice.js';
import { passedOver, verificationChanged, waitsForUser } from './process.js';
import { beganWithVersion, cannotStart, failsSometimes } from './scripts.js';
import { habituallySkipped } from './steps.js';

/** The rules about what went wrong come first. */
const RULES: readonly ((dossier: Dossier) => Inference[])[] = [
  beganWithVersion,
  cannotStart,
  failsSometimes,
  verificationChanged,
  habituallySkipped,
  passedOver,
  waitsForUser,
  misnamedSkill,
  overlappingDescriptions,
];

export const rulesExplainer = definePlugin({
  kind: 'explainer',
  type: 'rules',
  description: "Explains a run by its skill's other runs and by the skills beside it. It uses no network.",
  config: z.strictObject({}),
  create: () => ({ offline: true, explain: (dossier) => RULES.flatMap((rule) => rule(dossier)) }),
});
