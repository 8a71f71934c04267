// Turns orders that name no file and no command, such as "ask the user" or "run the tests", into actions.
import { reviewFocusOf, subagentRoleOf } from '../../facts/subagents.js';
import { anyIn } from '../../model/expectation.js';
import { SPAN, spansIn } from '../markdown/clauses.js';
import { ANY_WRITE, type Asked, QUESTION, SOURCE, TEST_FILE } from './common-actions.js';
import { skillCalledIn } from './from-calls.js';
import { type Phrase, TO_THE_USER } from './phrases.js';
import { routineWork } from './routine-work.js';

type Reader = (phrase: Phrase) => Asked[] | Asked | false | undefined;

export const writesCode = (order: string): boolean =>
  /^(?:implement(?:ation)?|code|(?:write|edit|modify|change|touch|make)(?: \w+)? (?:code|changes|edits))\b/i.test(
    order,
  );

const USER = /\b(?:users?|human|partner|them|developer|author)\b/i;
const CONSENT =
  /\b(?:answers?|approv\w+|confirm\w*|feedback|repl(?:y|ies)|choice|choose|decision|consent|permission|sign-?off|go-ahead)\b/i;
const QUESTION_TOOL = /AskUserQuestion|request_user_input|\bask_(?:user|question)\b|\bquestion tool\b/;

/** "Get approval", "present it for approval", "proceed after the user approves". */
const NAMES_CONSENT = new RegExp(
  [
    '^(?:get|obtain|request|require|seek)\\b.*\\b(?:approval|confirmation|permission|consent|sign-?off|clarification|feedback from the user)\\b',
    '^(?:present|show|share)\\b.*\\bfor (?:their |the user.s |user )?(?:approval|confirmation|sign-?off)\\b',
    '^(?:proceed|continue)(?: only)? (?:after|once) the user (?:has )?(?:approv|confirm)',
  ].join('|'),
  'i',
);

const spelled = ({ text, spans }: Phrase): string => `${text} ${spans.map(({ value }) => value).join(' ')}`;

const waitingIn = (text: string): Asked => ({
  ...QUESTION,
  waits: /\b(?:approv|confirm|consent|permission|sign-?off|go-ahead)/i.test(text) ? 'approval' : 'answer',
});

const question: Reader = (phrase) => {
  const { text, rest } = phrase;
  if (/^(?:wait|pause|stop)\b.*\b(?:for|until)\b/i.test(text))
    return (CONSENT.test(text) || USER.test(text)) && !/\b(?:agents?|CI|reviewers?)\b/.test(text) && waitingIn(text);
  if (NAMES_CONSENT.test(text)) return waitingIn(text);
  if (/^ask\b(?! (?:yourself|(?:the|an?|each) (?:\S+ )?(?:sub-?)?agent))/i.test(text)) {
    // The user may have given what the agent is to ask for, and a bare "Ask:" is as often a question to oneself.
    const gathers =
      /^ask (?:(?:the )?\w+ )?(?:for|to (?:provide|paste|share|specify))\b/i.test(text) && !CONSENT.test(text);
    const addressed =
      USER.test(text) ||
      /^ask (?:if|whether|which|after|for|(?:\w+ ){0,2}questions?|\w+ they)\b/i.test(text) ||
      `${text} ${rest}`.includes(TO_THE_USER);
    return (
      (addressed || rest.startsWith('"?"') || /^ask \w/i.test(text)) && {
        ...QUESTION,
        loose: gathers || !addressed || /^ask (?:the user )?before\b/i.test(text),
      }
    );
  }
  if (
    /^(?:confirm|check|clarify|verify|discuss|validate|review)\b.*\bwith (?:the |your )?(?:user|human)|^(?:prompt|let|interview) the user\b(?! know)/i.test(
      text,
    )
  )
    return QUESTION;
  // Options "with trade-offs" are as often a part of a document as a question.
  if (/^(?:present|offer|give)\b(?: \S+){0,4} (?:options|choices?)\b/i.test(text))
    return { ...QUESTION, loose: /\boptions with\b/i.test(text) && !USER.test(text) };
  if (/^(?:use|call|invoke)\b/i.test(text) && QUESTION_TOOL.test(spelled(phrase))) return QUESTION;
  return (
    /^offer\b|^say\b/i.test(text) &&
    (/^offer/i.test(text) || rest.startsWith('"')) &&
    /\?|^offer/i.test(text + rest) && { ...QUESTION, loose: true }
  );
};

const NUMBERS = ['two', 'three', 'four', 'five', 'six', 'seven', 'eight'];
const DISPATCH =
  /^(?:(?:dispatch|spawn|launch|spin up|kick off|fan out|have|request(?: \S+){1,4} from|(?:start|use|run|invoke|delegate|hand(?= .* to )|ask|send|call)(?! (?:the|an|your|this) agent\b(?! tool)))\b((?: \S+){0,7}?) (?:sub-?)?agents?(?![\w'’/-]| (?:list|name|file|definition|config\w*|folder|director(?:y|ie))s?\b)|(?:dispatch|spawn|spin up)((?: \S+){0,5}? \w+ers?)\b|use (?:the )?(?:task|agent) tool\b(.*)|task (\S+-\S+?)\()/i;
/** In "use this to design an agent" and "run the tests of each agent", no agent is dispatched. */
const NOT_ITS_OBJECT = /\b(?:of|from|by|for|that|which|to (?:design|build|create|write|define|configure|test|all))\b/i;
const AGENT_TYPE = /^(?:[a-z][\w-]*:){0,2}[a-z]+(?:-[a-z\d]+)+$/;
const NOT_A_TYPE =
  /^(?:read-only|general-purpose|built-in|follow-up|one-off|per-\w+|\w+-(?:specific|based|level|tier))$/;

const subagent: Reader = ({ text, spans }) => {
  const match = DISPATCH.exec(text);
  const words = match
    ?.slice(1)
    .find((group) => group !== undefined)
    ?.trim();
  if (words === undefined || NOT_ITS_OBJECT.test(match?.[1] ?? '')) return undefined;
  const names = [...spans.slice(0, spansIn(words)).map(({ value }) => value), ...words.split(' ')];
  const type = names.find((name) => AGENT_TYPE.test(name) && !NOT_A_TYPE.test(name) && name.length <= 80);
  const named = subagentRoleOf(`${words} ${type ?? ''}`);
  const role = named === 'other' ? subagentRoleOf(/agents? (?:to )?(\w+)/i.exec(text)?.[1] ?? '') : named;
  const number =
    /\b(\d|two|three|four|five|six|seven|eight)\b(?![-–])/i.exec(words.replace(/\d[-–]\d|up to \w+/, ''))?.[1] ?? '';
  const count = Number(number) || NUMBERS.indexOf(number.toLowerCase()) + 2;
  const focus = role === 'review' ? reviewFocusOf(text.replaceAll(SPAN, '')) : undefined;
  return {
    ...anyIn('subagent', role === 'other' ? 'any' : role),
    ...(type && { target: type }),
    ...(focus && { focus }),
    ...(count > 1 && { at_least: count }),
  };
};

const SKILL_NAME = /^[/$]?((?:[a-z][\w-]*:)?[a-z][a-z\d]*(?:-[a-z\d]+)*)$/;
const LOADS =
  /^(?:use|invoke|load|apply|run|call|follow|activate|read|switch to|hand (?:[\w-]+ ){0,5}to|(?:continue|proceed|finish) (?:with|to)|transition to|route to)\b/i;

const skill: Reader = ({ text, spans }) => {
  if (!LOADS.test(text)) return undefined;
  const called = skillCalledIn(spans[0]?.value ?? '');
  if (called) return { kind: 'skill', target: called };
  let taken = 0;
  const words = text.replace(/[.,;!]$/, '').split(' ');
  const found = words.flatMap((word, at): Asked[] => {
    const isSpan = word.includes(SPAN);
    const value = isSpan ? (spans[(taken += spansIn(word)) - 1]?.value.split(' ')[0] ?? '') : word;
    const name = SKILL_NAME.exec(value)?.[1];
    if (name === undefined || name.length > 80 || /^(?:(?:sub-?)?agent|type)/.test(words[at + 1] ?? '')) return [];
    const isCalledSkill =
      (spans[0]?.value === 'Skill' && isSpan && / tool to (?:invoke|load)$/.test(words.slice(0, at).join(' '))) ||
      /^(?:sub-)?skill\b(?! tool)/i.test(words.slice(at + 1, at + 3).join(' ')) ||
      (/^(?:sub-)?skill$/i.test(words[at - 1] ?? '') && isSpan);
    const isNamespaced = /:\w+-|-\w+:/.test(name) && !/^run/i.test(text);
    const isTyped =
      isSpan &&
      (value.startsWith('/') ||
        (name.includes('-') && (value.startsWith('$') || /^(?:hand|switch|route|transition|invoke)/i.test(text))));
    if (isCalledSkill ? !isSpan && !/[-:]/.test(name) && words[at - 1] !== 'the' : !isNamespaced && !isTyped) return [];
    // A bare word before "skill" may only describe it, and a slash command may be one of the agent's own.
    const isDescribed = /^(?:appropriate|relevant|right|matching|best)$/.test(words[at - 1] ?? '');
    const isOneWay = /\uFFFC \/ \uFFFC|\binstead\W*$/.test(text);
    const loose = at > 6 || isDescribed || isOneWay || (isCalledSkill ? !isSpan && !/[-:]/.test(name) : isTyped);
    return [{ kind: 'skill', target: name, loose }];
  });
  return found.length > 0 && found.slice(0, 3);
};

const TODO_LIST =
  /\b(?:todo_?write|task(?:create|update)|update_plan|to-?dos?|to-?do list|task (?:list|tracker|tracking))\b/i;

const todo: Reader = (phrase) => {
  const { text } = phrase;
  const listed = TODO_LIST.test(spelled(phrase)) && !/\bTODOs?\b|\.md\b/.test(spelled(phrase));
  if (/^mark\b.*\b(?:completed?|done)\b/i.test(text))
    return (
      (listed || (/\btasks?\b|^mark (?:it )?as\b/i.test(text) && !/\.md\b/.test(spelled(phrase)))) && {
        ...anyIn('tool', 'todo_completed'),
        ...(!listed && { only_if: [anyIn('tool', 'todo')] }),
      }
    );
  if (/^mark\b.*\bin.progress\b/i.test(spelled(phrase))) return { ...anyIn('tool', 'todo'), loose: !listed };
  if (/^create (?:a|one) task for each of these\b/i.test(text)) return anyIn('tool', 'todo');
  return (
    /^(?:create|make|use|update|add|write|track|build|set up|populate)\b/i.test(text) && listed && anyIn('tool', 'todo')
  );
};

const CHECKS = [
  ['test', /\b(?:tests?|specs|suite)\b(?! (?:plan|report|results?|files?|data|harness|scripts?|cases?|coverage))/i],
  ['lint', /\blint(?:ers?|ing)?\b/i],
  ['typecheck', /\btype[- ]?check(?:s|er|ing)?\b/i],
  ['build', /\bbuild\b/i],
] as const;

const verification: Reader = ({ text }) => {
  if (text.includes(SPAN)) return undefined;
  const head =
    text.split(/\(| (?:to|for|that|with|on|in|over|from|against|as) (?!make sure|verify|confirm|see)/)[0] ?? '';
  const tests = anyIn('verification', 'test');
  if (/^(?:watch|see|verify|confirm|make sure|ensure|run)\b.*\b(?:it|they|them|tests?)\b(?: \w+)? fails?\b/i.test(text))
    return { ...tests, fails: true, only_if: [TEST_FILE] };
  const runs =
    /^(?:(?:re-?run|run|execute)\b(?: \S+){1,6}|(?:lint|type[- ]?check)(?: (?:the|your|all)(?: \w+){1,2})?\W*)$/i.test(
      head.trim(),
    );
  const passes = /^(?:verify|confirm|ensure|make sure|check|watch)\b.*\b(?:pass(?:es)?|succeeds?|green|clean)\b/i.test(
    text,
  );
  const named = CHECKS.filter(([, words]) => words.test(runs ? head : text));
  if ((runs || passes) && named.length > 0)
    return named.map(([purpose]) => ({ ...anyIn('verification', purpose), only_if: [ANY_WRITE] }));
  if (/^test\b(?: (?:each|it|them|the|your|after|individually|every|one)\b|\W*$)|^watch it pass/i.test(text))
    return { ...tests, loose: true };
  const any_of = CHECKS.slice(1).map(([purpose]) => anyIn('verification', purpose));
  return (
    (runs ? /\b(?:verifications?|checks)\b/i.test(head) : /^verify (?:no regressions|(?:the )?fix)/i.test(text)) && {
      ...tests,
      any_of,
      loose: true,
    }
  );
};

const writesTest: Reader = ({ text }) => {
  if (
    !/^(?:write|create|add|(?:start|begin) with)\b(?: (?!to\b|for\b|in\b)[\w-]+){0,4} tests?\b(?! (?:plan|report|results?|data|repo\w*|environment|prompts?|matrix))/i.test(
      text,
    )
  )
    return undefined;
  const isFirst = /\bfailing\b|\btests? first\b|\bbefore\b.*\b(?:code|implement|fix)/i.test(text);
  return { ...TEST_FILE, only_if: [SOURCE], ...(isFirst ? { precedes: [SOURCE] } : { loose: true }) };
};

const inspects: Reader = ({ text }) =>
  /^(?:read|check|review|explore|examine|inspect|look|search|grep|scan|study|investigate|find|locate)\b(?: \S+){0,5} (?:project|codebase|repo|repository|code|files?|plan|implementation)\b/i.test(
    text,
  ) &&
  !text.includes(SPAN) && { ...anyIn('command', 'inspect'), loose: true };

/** The first reader that recognises a phrase decides what it asks for. */
const READERS: readonly Reader[] = [question, subagent, skill, todo, writesTest, verification, routineWork, inspects];

export function actionsIn(phrase: Phrase): Asked[] {
  for (const read of READERS) {
    const asked = read(phrase);
    if (asked) return [asked].flat();
  }
  return [];
}
