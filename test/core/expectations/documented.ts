import fs from 'node:fs';

const page = fs.readFileSync(new URL('../../../docs/reference/checks.md', import.meta.url), 'utf8');

/** The page's examples of expectations.yaml. */
export const EXAMPLES = [...page.matchAll(/```yaml\n((?:expectations|ignore):.*?)```/gs)].map(([, text]) => text);
