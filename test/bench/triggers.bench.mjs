// The recall and false alarms of the `similar_request` basis, on skills' authors' own example prompts.
// SPLIT=tuning leaves out the held-out repositories, and tries other thresholds.
import fs from 'node:fs';
import { THRESHOLD, resemblances } from '../../dist/core/analysis/why/missed/resemblance.js';

const DATA = new URL('../../../shared/triggers.json', import.meta.url);

const SKILLS = new URL('skills/', DATA);

/** The examples are all short. Texts on other subjects stand in for requests with a pasted plan or log. */
const longTexts = () =>
  fs
    .readdirSync(SKILLS, { recursive: true })
    .filter((file) => file.endsWith('SKILL.md'))
    .map((file) => fs.readFileSync(new URL(file, SKILLS), 'utf8').slice(0, 2000));

const CONDITIONS = {
  'description only': {},
  '3 requests that fired it': { fired: 3 },
  'no other skill': { alone: true },
  'no other skill, short history': { alone: true, every: 20 },
};

/** The repositories go to each side in turn, those with the most skills first. */
function split(skills) {
  const size = (repo) => skills.filter((skill) => skill.repo === repo).length;
  const repos = [...new Set(skills.map(({ repo }) => repo))].sort((a, b) => size(b) - size(a) || (a < b ? -1 : 1));
  const side = (parity) => skills.filter(({ repo }) => repos.indexOf(repo) % 2 === parity);
  return { tuning: side(0), 'held out': side(1) };
}

/** A slash command names its skill, and is never compared. */
const prose = (prompts) => prompts.filter((prompt) => !prompt.startsWith('/'));

/** Each skill is searched for in a history of its own prompts and those of the side's other repositories. */
function scoresOf(skills, { fired = 0, alone = false, every = 1 }) {
  return skills.flatMap((skill) => {
    const wanted = prose(skill.should_trigger);
    const strangers = skills.filter(({ repo }) => repo !== skill.repo);
    const unrelated = strangers.flatMap((each) => prose([...each.should_trigger, ...each.should_not_trigger]));
    const history = Object.entries({
      recall: wanted.slice(fired),
      'near misses flagged': prose(skill.should_not_trigger),
      'unrelated flagged': unrelated.filter((_, at) => at % every === 0),
      'long texts flagged': longTexts(),
    }).flatMap(([kind, prompts]) => prompts.map((prompt) => ({ kind, prompt })));
    const others = alone ? [] : skills.filter((each) => each !== skill);
    const requests = history.map(({ prompt }) => prompt);
    const scores = resemblances({ skill, others, fired: wanted.slice(0, fired), requests });
    return history.map(({ kind }, at) => ({ kind, score: scores[at].score }));
  });
}

function rates(scores, threshold) {
  const kinds = [...new Set(scores.map(({ kind }) => kind))];
  return kinds
    .map((kind) => {
      const own = scores.filter((each) => each.kind === kind);
      const flagged = own.filter(({ score }) => score >= threshold).length;
      return `${kind} ${flagged}/${own.length} (${((100 * flagged) / own.length).toFixed(1)}%)`;
    })
    .join(', ');
}

export default function triggers() {
  if (!fs.existsSync(DATA)) return console.log('skipped: there is no ../shared/triggers.json');
  const only = process.env.SPLIT;
  for (const [side, skills] of Object.entries(split(JSON.parse(fs.readFileSync(DATA, 'utf8'))))) {
    if (only && side !== only) continue;
    console.log(`${side}: ${skills.length} skills of ${[...new Set(skills.map(({ repo }) => repo))].join(', ')}`);
    for (const [name, condition] of Object.entries(CONDITIONS)) {
      const scores = scoresOf(skills, condition);
      for (const factor of only === 'tuning' ? [0.7, 0.85, 1, 1.15, 1.3] : [1])
        console.log(`  ${name}, at ${(THRESHOLD * factor).toFixed(2)}: ${rates(scores, THRESHOLD * factor)}`);
    }
  }
}
