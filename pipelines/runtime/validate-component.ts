// A plugin may be plain JavaScript, so what it hands back is checked before anything relies on it.
import { RedactorFailure } from '../../core/util/errors.js';
import { type Fields, isFields } from '../../core/util/json.js';
import type { PluginKind } from '../../core/plugin/plugin.js';
import type { Redactor } from '../../core/plugin/redactor.js';

const hasFunction = (made: Fields, name: string): boolean => typeof made[name] === 'function';

const isFormat = (format: unknown): boolean =>
  isFields(format) && hasFunction(format, 'begin') && hasFunction(format, 'read') && isFields(format.capabilities);

const SHAPES: Record<PluginKind, [words: string, fits: (made: Fields) => boolean]> = {
  receiver: ['an object', () => true],
  adapter: [
    'a list of "formats", each with "capabilities", "begin" and "read"',
    ({ formats }) => Array.isArray(formats) && formats.every(isFormat),
  ],
  redactor: ['"redact" or "excludes"', (made) => hasFunction(made, 'redact') || hasFunction(made, 'excludes')],
  engine: ['"reconstruct"', (made) => hasFunction(made, 'reconstruct')],
  explainer: ['"explain"', (made) => hasFunction(made, 'explain')],
  exporter: ['"export"', (made) => hasFunction(made, 'export') || hasFunction(made, 'forward')],
};

export function ofKind(kind: PluginKind, made: unknown): unknown {
  const [words, fits] = SHAPES[kind];
  if (!isFields(made) || !fits(made)) throw new Error(`its create() must give ${words}`);
  return made;
}

/** A redactor that throws, or answers with the wrong type, is named. Its own error may quote the text, and is dropped. */
export function failingClosed(id: string, redactor: Redactor): Redactor {
  const answer = <Answer>(type: 'string' | 'boolean', ask: () => Answer | undefined): Answer => {
    let given: Answer | undefined;
    try {
      given = ask();
    } catch {
      throw new RedactorFailure(`the redactor ${id} failed on it`);
    }
    if (typeof given === type) return given as Answer;
    // An async function's rejection would otherwise end the process, and print the text.
    Promise.resolve(given).catch(() => undefined);
    throw new RedactorFailure(`the redactor ${id} did not return a ${type}`);
  };
  return {
    redact: redactor.redact && ((text) => answer('string', () => redactor.redact?.(text))),
    excludes: redactor.excludes && ((folder) => answer('boolean', () => redactor.excludes?.(folder))),
  };
}
