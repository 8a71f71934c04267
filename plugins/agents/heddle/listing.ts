// Builds the list of skills that Heddle adds to the model's context.

export interface Entry {
  name: string;
  description: string;
  /** Of its SKILL.md. */
  file: string;
}

const ENTITIES: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' };

const element = (tag: string, content: string): string =>
  `<${tag}>${content.replace(/[&<>"']/g, (mark) => `&${ENTITIES[mark]};`)}</${tag}>\n`;

export const entryText = ({ name, description, file }: Entry): string =>
  `<skill>\n${element('name', name)}${element('description', description)}${element('location', file)}</skill>\n`;

export const listingText = (entries: readonly Entry[]): string =>
  entries.length === 0 ? '' : `<available_skills>\n${entries.map(entryText).join('')}</available_skills>`;
