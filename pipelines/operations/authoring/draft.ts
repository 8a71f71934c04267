// The two ends of drafting: the prompt for a skill, and the trial of a model's answer. Neither calls a model.
import type { Trial } from '../../../core/analysis/authoring/trial.js';
import { draftFile, isDraft, yamlIn } from '../../../core/expectations/draft/answer.js';
import { draftPrompt } from '../../../core/expectations/draft/prompt.js';
import { bundledFilesOf } from '../../../core/expectations/stated/fit.js';
import { NOT_USED, compileFile } from '../../../core/expectations/yaml/compile.js';
import type { Reader } from '../../../core/store/db/connection.js';
import { UserError } from '../../../core/util/errors.js';
import type { Runtime } from '../../runtime/runtime.js';
import { readSkillText } from './skill-text.js';
import { mainVersionOf, tryExpectations } from './try-expectations.js';

export interface DraftRequest {
  name: string;
  agent?: string;
}

export interface DraftPrompt {
  /** The skill's full name. */
  skill: string;
  version: string;
  /** Its folder, if this version is on disk. */
  path: string | null;
  /** The number of lines of SKILL.md, and of bundled files' names, that the prompt holds. */
  lines: number;
  files: number;
  prompt: string;
}

export async function promptFor(db: Reader, request: DraftRequest, runtime: Runtime): Promise<DraftPrompt> {
  const { version, skill, path } = await mainVersionOf(db, request, runtime);
  const { text } = await readSkillText(runtime, db, version);
  if (text === null)
    throw new UserError(
      `The text of ${skill} is neither on disk nor in a session file of this machine.`,
      'Draft its checks where the skill is installed.',
    );
  const files = bundledFilesOf(version);
  const prompt = draftPrompt({ name: skill, text, files });
  return {
    skill,
    version: version.digest,
    path,
    lines: text.trimEnd().split('\n').length,
    files: files.length,
    prompt,
  };
}

/** `errors` cite the lines of `answer`, which is the YAML of what the model gave. */
export type DraftResult = { valid: false; answer: string; errors: string[] } | ({ valid: true; draft: string } & Trial);

export async function tryDraft(
  db: Reader,
  { answer: given, drafted_by, ...request }: DraftRequest & { answer: string; drafted_by: string },
  runtime: Runtime,
): Promise<DraftResult> {
  const answer = yamlIn(given);
  if (!isDraft(answer))
    return { valid: false, answer, errors: ['The answer has no `expectations` list. The model may have declined.'] };
  const { version } = await mainVersionOf(db, request, runtime);
  const { problems, entries } = compileFile(answer, version);
  const errors = [
    ...problems.filter(({ severity }) => severity === 'error'),
    ...entries
      .filter(({ anchor }) => anchor && anchor.base === undefined)
      .map(({ expectation: { line } }) => ({
        line,
        message: 'SKILL.md has no line with this `line_hash`. Remove that key.',
      })),
  ].map(({ line, message }) => `line ${line}: ${message.replace(NOT_USED, '')}`);
  if (errors.length > 0) return { valid: false, answer, errors };
  const draft = draftFile(answer, entries, drafted_by);
  const filter = { skill: request.name, agent: request.agent };
  return { valid: true, draft, ...(await tryExpectations(db, { filter, file: 'the draft', text: draft }, runtime)) };
}
