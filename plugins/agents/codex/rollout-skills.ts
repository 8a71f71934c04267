// The two messages in which Codex itself speaks of skills: the list on offer, and a skill that the user named.
import { skillTextFacts, folderOf, listedDescription, stableId, texts } from '../../../core/agents.js';
import { fields, list, resolvePath, text } from '../../../core/index.js';
import type { Line } from './rollout-line.js';

const ROOT = /^- `(\w+)` = `(.+)`$/gm;
const LISTED = /^- (.+?): (.*)\(file: (.+)\)$/gm;
const INJECTED = /^<skill>\s*<name>(.+)<\/name>\s*<path>(.+)<\/path>\n?/;
const INJECTED_KIND = 'skills.selected_skill_instructions';

function readOffer({ state, emit }: Line, offer: string): void {
  const roots = new Map([...offer.matchAll(ROOT)].map(([, alias, root]) => [alias, root]));
  const skills = [...offer.matchAll(LISTED)].map(([, name = '', description = '', file = '']) => ({
    name,
    dir: folderOf(
      resolvePath(
        file.replace(/^\w+(?=[/\\])/, (alias) => roots.get(alias) ?? alias),
        state.cwd,
      ),
    ),
    undescribed: description.trim() === '' || undefined,
    // Codex cuts descriptions to its budget without a mark, so only the skill's file can show the cut.
    description: listedDescription(description),
  }));
  // A list that is cut short shows nothing.
  if (skills.length > 0 || offer.includes('</skills_instructions>'))
    emit(stableId(offer), { type: 'skills.offered', skills, characters: offer.length });
}

function readInjection({ emit }: Line, message: string): void {
  const [head, skill, file] = INJECTED.exec(message) ?? [];
  if (head === undefined || skill === undefined || file === undefined) return;
  const dir = folderOf(resolvePath(file));
  const shown = message.slice(head.length).replace(/<\/skill>\s*$/, '');
  emit(skill, { type: 'skill.activated', skill, mode: 'user', dir });
  emit(skill, { type: 'instruction.loaded', skill, dir, ...skillTextFacts(shown, dir) });
}

export function readMessage(line: Line): void {
  const { payload } = line;
  // Newer versions mark who wrote each part, which tells an injected skill from one that the user pasted.
  const kinds = texts(fields(payload.internal_chat_message_metadata_passthrough).content_item_kinds);
  const injected = payload.role === 'user' && (kinds.length === 0 || kinds.includes(INJECTED_KIND));
  for (const part of list(payload.content)) {
    const message = text(fields(part).text) ?? '';
    if (payload.role === 'developer' && message.startsWith('<skills_instructions>')) readOffer(line, message);
    else if (injected && message.startsWith('<skill>')) readInjection(line, message);
  }
}
