// Minimizes trials before they are stored. A task's cell often holds the prompt, so only a plain name is kept.
import { UserError } from '../../util/errors.js';
import { baseName } from '../../util/paths.js';
import type { Redaction } from '../../privacy/redaction.js';
import type { Trial } from '../../store/write/experiments.js';
import { type FiledTrial, squashed } from './trials-file.js';

/** Such as "fix-login", "django__django-11099" or "Task 12". Scripts that need no spaces cannot be told from prose. */
const TASK_NAME = /^[\p{Script=Latin}\p{M}\d_.:/#+-]{1,64}( \d{1,6})?$/u;
const ARM_NAME = /^(?=.{1,40}$)\S+( \S+){0,3}$/u;
const SESSION_ID = /^[\w.:-]{1,200}$/;

export function minimizeTrials(filed: readonly FiledTrial[], redactions: readonly Redaction[]): Trial[] {
  const redacted = (text: string): string => redactions.reduce((clean, redaction) => redaction.text(clean), text);
  const [tasks, arms] = [new Map<string, string>(), new Map<string, string>()];
  /** The first spelling stands for all. */
  const named = (names: Map<string, string>, key: string, name: () => string): string =>
    names.get(key) ?? (names.set(key, name()).get(key) as string);

  return filed.map(({ file, line, task, arm, session_id, passed }) => {
    const refuse = (cause: string, nextStep: string): never => {
      throw new UserError(`${file}:${line}: ${cause}. Nothing was imported.`, nextStep);
    };
    if (!ARM_NAME.test(arm) || redacted(arm) !== arm)
      refuse(
        'the arm is too long, or a redactor would hide it',
        'Give it a short name, such as "control" or "with-skill".',
      );
    if (session_id !== null && !SESSION_ID.test(session_id))
      refuse('"session_id" is not an id', "Give the agent's own id of the session, or leave it empty.");
    const place = (): string => `task ${tasks.size + 1} (${redacted(baseName(file))}:${line})`;
    return {
      task: named(tasks, task.toLowerCase(), () => (TASK_NAME.test(task) && redacted(task) === task ? task : place())),
      arm: named(arms, squashed(arm), () => arm),
      session_id: session_id && redactions.reduce((id, redaction) => redaction.id(id), session_id),
      passed,
    };
  });
}
