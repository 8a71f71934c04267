// The reasons why a skill does not fire, from the disk to the model's choice. Each rule gives one cause or none.
import type { SkillProblem } from '../../model/skill.js';
import type { AgentTraits } from '../../plugin/agent.js';
import { unavailableReasonOf } from '../../skills/unavailable-reasons.js';
import { plural } from '../../util/lists.js';
import type { Evidence, ShortenedListing } from './evidence.js';

export interface Cause {
  reason:
    | 'fires'
    | 'not_installed'
    | 'invalid'
    | 'shadowed'
    | 'barred'
    | 'not_enabled'
    | 'bad_description'
    | 'load_failed'
    | 'limited_to_paths'
    | 'not_offered'
    | 'offered_without_description'
    | 'description_cut'
    | 'only_typed'
    | 'never_chosen'
    | 'not_observable'
    | 'untried';
  message: string;
}

type Rule = (of: Evidence, traits: AgentTraits) => Cause | false | undefined;

const NAMES_SHOWN = 8;

const located = ({ file, line, message }: SkillProblem): string =>
  `${file}${line === null ? '' : `:${line}`}: ${message}`;

const loadsOf = ({ attempts }: Evidence): Evidence['attempts'] => attempts.filter(({ loaded }) => loaded);

/** Loads that neither the user nor a subagent's definition asked for. */
const choicesOf = (of: Evidence): Evidence['attempts'] =>
  loadsOf(of).filter(({ mode }) => mode !== 'user' && mode !== 'preload');

const needsConsent: Rule = ({ skill }, { consent }) => {
  if (!skill || !consent || skill.state === 'runs_only') return false;
  const unavailable = unavailableReasonOf(
    skill.name,
    { ...skill, state: skill.state, path: skill.path ?? '' },
    consent,
  );
  if (!unavailable) return false;
  const { cause, words, advice } = unavailable;
  const reason = cause === 'invalid' || cause === 'shadowed' ? cause : 'not_enabled';
  return { reason, message: `It is ${words}. ${advice}` };
};

const invalid: Rule = ({ skill }) => {
  if (skill?.state !== 'invalid') return false;
  const problem = skill.problems.find(({ agents }) => agents?.includes(skill.agent)) ?? skill.problems[0];
  const effect = problem?.code === 'frontmatter_ignored' ? 'Its frontmatter is broken.' : 'The agent skips it.';
  return { reason: 'invalid', message: problem ? `${effect} ${located(problem)}` : effect };
};

const shadowed: Rule = ({ skill }) =>
  skill?.state === 'shadowed' && {
    reason: 'shadowed',
    message: `${skill.shadowed_by} has the same name and wins. Rename one of them.`,
  };

const notEnabled: Rule = ({ skill }) =>
  (skill?.state === 'disabled' || skill?.state === 'available' || skill?.state === 'missing') && {
    reason: 'not_enabled',
    message: `It is ${skill.state}: the agent offers it only once it is enabled.`,
  };

const barred: Rule = (of) =>
  of.skill?.state === 'user_only' && {
    reason: 'barred',
    message: `Its settings bar the model from using it, so it runs only when you name it (${plural(loadsOf(of).length, 'run')} so far).`,
  };

/** An agent's built-in skills may be on offer without being on disk. */
const notInstalled: Rule = (of) => {
  if (of.skill || of.offered > 0) return false;
  const { length } = of.attempts;
  const loads = loadsOf(of).length;
  const asker = of.attempts.some(({ mode }) => mode === 'user') ? 'you' : 'the model';
  const asked = length > 0 ? `, though ${asker} asked for it in ${plural(length, 'turn')}` : '';
  const message =
    loads > 0
      ? `It is no longer in any of this agent's skill folders. It had ${plural(loads, 'run')}.`
      : `It is in none of this agent's skill folders${asked}.`;
  return { reason: 'not_installed', message };
};

const losesDescription = ({ code, message }: SkillProblem): boolean =>
  ['frontmatter_missing', 'description_missing', 'description_not_text'].includes(code) ||
  (code === 'value_cut' && message.includes('`description`'));

/** The agent offers the skill in spite of these problems. */
const badDescription: Rule = ({ skill }) => {
  const problem = skill?.problems.find(losesDescription);
  const message = 'Its frontmatter does not give the model a whole description.';
  return problem && { reason: 'bad_description', message: `${message} ${located(problem)}` };
};

const loadFailed: Rule = ({ attempts }) => {
  const failed = attempts.filter(({ loaded }) => !loaded);
  const last = failed.at(-1);
  if (!last) return false;
  const asker = last.mode === 'user' ? 'you typed it' : 'the model asked for it';
  const cause = last.failure?.replace(/^The skill did not load: /, '') ?? 'the cause is not known.';
  return {
    reason: 'load_failed',
    message: `It was asked for in ${plural(attempts.length, 'turn')}, and failed to load in ${failed.length}. The last time, ${asker} and ${cause}`,
  };
};

const limitedToPaths: Rule = ({ skill, keys, offered }) =>
  // An agent that ignores `paths` lists the skill in every session, which costs tokens.
  skill?.state === 'active' &&
  skill.listing_tokens === 0 &&
  keys.includes('paths') && {
    reason: 'limited_to_paths',
    message: `Its \`paths\` keep it from the model until a session touches a matching file, and it was offered in ${offered === 0 ? 'no session' : plural(offered, 'session')}. Check the patterns, or remove \`paths\`.`,
  };

function nameList(names: readonly string[]): string {
  const more = names.length - NAMES_SHOWN;
  return names.slice(0, NAMES_SHOWN).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

function listingWords(listing: ShortenedListing | null, { listingAdvice = '' }: AgentTraits): string {
  if (!listing) return '';
  const { skills, characters, without_description: bare, cut } = listing;
  const size = characters === null ? '' : ` in ${plural(characters, 'character')}`;
  const total = ` The latest such list had ${plural(skills, 'skill')}${size}`;
  if (bare.length === skills) return `${total}, and described none of them, so only the name can draw the model to it.`;
  const losses = [
    ...(bare.length > 0 ? [`dropped ${plural(bare.length, 'description')} (${nameList(bare)})`] : []),
    ...(cut.length > 0 ? [`cut ${plural(cut.length, 'description')} (${nameList(cut)})`] : []),
  ];
  const advice = `To fit the agent's budget, shorten descriptions or remove the skills that \`sri skills --unused\` lists. ${listingAdvice}`;
  return `${total}${losses.length > 0 ? `, and ${losses.join(' and ')}` : ''}. ${advice}`.trimEnd();
}

const shortened: Rule = ({ offered, bare, cut, shortened: listing }, traits) => {
  const ways = [
    ...(bare > 0 ? [`in ${bare} of them by name alone`] : []),
    ...(cut > 0 ? [`in ${cut} of them with its description cut short`] : []),
  ];
  return (
    ways.length > 0 && {
      reason: bare >= cut ? 'offered_without_description' : 'description_cut',
      message: `It was offered in ${plural(offered, 'session')}, ${ways.join(' and ')}.${listingWords(listing, traits)}`,
    }
  );
};

const notOffered: Rule = (of, traits) =>
  of.offered === 0 &&
  of.listing > 0 &&
  of.attempts.every(({ mode }) => mode === 'user') &&
  !limitedToPaths(of, traits) && {
    reason: 'not_offered',
    message: `It was in none of the lists of ${plural(of.listing, 'session')} since it was installed or changed.`,
  };

const onlyTyped: Rule = (of) => {
  const loads = loadsOf(of);
  if (loads.length === 0 || choicesOf(of).length > 0) return false;
  const how = loads.every(({ mode }) => mode === 'user') ? 'you typed its name' : 'typed, or preloaded into a subagent';
  return { reason: 'only_typed', message: `It has run only when ${how} (${plural(loads.length, 'run')}).` };
};

/** Any of these keeps the model from the skill altogether, so the first is the answer. */
const BLOCKS: readonly Rule[] = [needsConsent, invalid, shadowed, notEnabled, barred, notInstalled];

/** Every one of these that holds is told. */
const OBSTACLES: readonly Rule[] = [badDescription, loadFailed, limitedToPaths, shortened, notOffered, onlyTyped];

function fires(of: Evidence, obstacles: readonly Cause[]): Cause[] {
  const [loads, choices] = [loadsOf(of).length, choicesOf(of).length];
  const share = choices < loads ? `, ${choices} of them by the model's own choice` : '';
  const cause: Cause = { reason: 'fires', message: `It does fire: ${plural(loads, 'run')}${share}.` };
  const failure = obstacles.filter(({ reason }) => reason === 'load_failed');
  // An agent that describes no skill takes nothing from this one.
  const noneDescribed = of.shortened?.without_description.length === of.shortened?.skills;
  const rest = obstacles.filter(
    ({ reason }) =>
      reason === 'bad_description' ||
      (!noneDescribed && (reason === 'description_cut' || reason === 'offered_without_description')),
  );
  const failsNow = of.attempts.at(-1)?.loaded === false && of.attempts.length >= 2 * loads;
  return failsNow ? [...failure, cause, ...rest] : [cause, ...failure, ...rest];
}

/** The description is blamed only where the model saw all of it and never asked for the skill. */
function neverChosen(of: Evidence, obstacles: readonly Cause[]): Cause[] {
  const isBroken = obstacles.some(({ reason }) => reason === 'bad_description');
  const wasAsked = of.attempts.some(({ mode }) => mode !== 'user' && mode !== 'preload');
  if (of.passedOver === 0 || isBroken || wasAsked) return [];
  const seen =
    obstacles.length === 0
      ? `It was offered in ${plural(of.passedOver, 'session')} and never chosen.`
      : `The model saw its whole description in ${plural(of.passedOver, 'session')} without a run, and never chose it.`;
  return [{ reason: 'never_chosen', message: `${seen} Say in its description when to use it.` }];
}

function withoutEvidence({ sessions, since }: Evidence): Cause {
  if (sessions > 0) {
    const message = `No channel of its ${plural(sessions, 'session')} shows which skills were offered.`;
    return { reason: 'not_observable', message };
  }
  if (since !== null) return { reason: 'untried', message: 'No session has been started since it last changed.' };
  return { reason: 'not_offered', message: 'No session has been started within its reach since it was installed.' };
}

/** The main cause first. */
export function causesOf(of: Evidence, traits: AgentTraits): [Cause, ...Cause[]] {
  const holding = (rules: readonly Rule[]): Cause[] => rules.flatMap((rule) => rule(of, traits) || []);
  const [block] = holding(BLOCKS);
  if (block) return [block, ...(block.reason === 'barred' || block.reason === 'invalid' ? holding([loadFailed]) : [])];
  const obstacles = holding(OBSTACLES);
  const [first = withoutEvidence(of), ...rest] =
    choicesOf(of).length > 0 ? fires(of, obstacles) : [...obstacles, ...neverChosen(of, obstacles)];
  return [first, ...rest];
}
