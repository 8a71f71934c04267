// Puts back the placeholders that Claude Code fills in before the model sees a skill.

/** What is remembered of a skill's arguments until its text comes. They are prose, so only keyed hashes are kept. */
export type ArgumentMarks = [length: number, hash: string][];

type Hash = (text: string) => string;

/** Claude Code adds this only to a skill that has no placeholder for its arguments. */
const APPENDED = /\n\nARGUMENTS: [\s\S]*$/;
const MAX_POSITIONS = 9;
/** A value starts where no word goes on from the character before it. */
const WORD_START = /(?<![\p{L}\p{N}_])\S/gu;
const WORD_CHARACTER = /[\p{L}\p{N}_]/u;

/** The whole of the arguments for `$ARGUMENTS`, then each of them for `$0`, `$1` and so on. */
export function markArguments(given: string | undefined, hash: Hash): ArgumentMarks | undefined {
  const whole = given?.trim();
  if (!whole) return undefined;
  const each = (whole.match(/"[^"]+"|'[^']+'|\S+/g) ?? []).map((word) => word.replace(/^(["'])(.+)\1$/, '$2'));
  return [...new Set([whole, ...(each.length <= MAX_POSITIONS ? each : [])])].map((text) => [text.length, hash(text)]);
}

function replaceMarked(body: string, [length, mark]: ArgumentMarks[number], hash: Hash): string {
  let [result, from] = ['', 0];
  for (const { index } of body.matchAll(WORD_START)) {
    const end = index + length;
    if (index < from || end > body.length || WORD_CHARACTER.test(body[end] ?? '')) continue;
    const text = body.slice(index, end);
    if (text !== text.trim() || hash(text) !== mark) continue;
    result += `${body.slice(from, index)}$ARGUMENTS`;
    from = end;
  }
  return result + body.slice(from);
}

function withArgumentPlaceholders(body: string, [whole, ...each]: ArgumentMarks, hash: Hash): string {
  if (!whole?.[1]) return body;
  const replaced = replaceMarked(body, whole, hash);
  // The words of a request are also words of the skill, so each is looked for only if the whole is not there.
  return replaced === body ? each.reduce((text, mark) => replaceMarked(text, mark, hash), body) : replaced;
}

export const withoutArguments = (shown: string, marks: ArgumentMarks | undefined, hash: Hash): string =>
  APPENDED.test(shown) ? shown.replace(APPENDED, '') : withArgumentPlaceholders(shown, marks ?? [], hash);

export function withVariables(body: string, dir: string, session: string | undefined): string {
  const pluginRoot = /^(.+)\/skills\/[^/]+$/.exec(dir)?.[1];
  const values: [string | undefined, string][] = [
    // A plugin names its own skill's folder in either way, and the two read the same once they are filled in.
    [dir.length > 1 ? dir : undefined, '${CLAUDE_SKILL_DIR}'],
    [pluginRoot?.endsWith('/.claude') ? undefined : pluginRoot, '${CLAUDE_PLUGIN_ROOT}'],
    [session && session.length > 30 ? session : undefined, '${CLAUDE_SESSION_ID}'],
  ];
  return values.reduce((text, [value, name]) => (value ? text.replaceAll(value, () => name) : text), body);
}
