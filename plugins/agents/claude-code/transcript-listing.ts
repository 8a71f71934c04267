// Reads the list of skills that Claude Code shows its model.
import { type FactOf, listedDescription, texts } from '../../../core/agents.js';
import { type Fields, text } from '../../../core/index.js';

type Offer = FactOf<'skills.offered'>;

/** When descriptions overrun their budget, a skill is listed by name alone. One that is too long ends in an ellipsis. */
function entryOf(name: string, shown: string | undefined): Offer['skills'][number] {
  if (shown === undefined) return { name };
  if (shown === '') return { name, undescribed: true };
  if (shown.endsWith('…')) return { name, cut: true };
  // A dash also joins `when_to_use` to the description, whose end is then not known.
  return shown.includes(' - ') ? { name } : { name, description: listedDescription(shown) };
}

export function listingFact(attachment: Fields): Offer {
  const content = text(attachment.content) ?? '';
  // Older versions have no `names`.
  const given = Array.isArray(attachment.names) ? new Set(texts(attachment.names)) : undefined;
  const entries = new Map<string, string[]>();
  let entry: string[] = [];
  for (const line of content.split('\n')) {
    const [head = '', name] = /^- (.+?)(?::\s|$)/.exec(line) ?? [];
    const opens = name !== undefined && (given ? given.has(name) : !/\s/.test(name));
    if (opens) entries.set(name, (entry = []));
    entry.push(opens ? line.slice(head.length) : line);
  }
  const skills = [...(given ?? entries.keys())].map((name) => entryOf(name, entries.get(name)?.join(' ').trim()));
  return { type: 'skills.offered', skills, characters: content.length };
}
