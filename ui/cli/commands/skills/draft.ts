// `sri skills draft`: has a model turn SKILL.md into an expectations file, tries it on history, and saves it if told to.
import fs from 'node:fs';
import path from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import { retryPrompt } from '../../../../core/expectations/draft/prompt.js';
import { fileNameFor, projectFolder, userFolder } from '../../../../core/expectations/stated/locations.js';
import { readStatedText } from '../../../../core/expectations/stated/read-file.js';
import { DECLARED_FILE } from '../../../../core/expectations/version.js';
import { checkoutOnDisk } from '../../../../core/files/git.js';
import type { StatedScope } from '../../../../core/model/stated-file.js';
import { FAILURE_WORDS } from '../../../../core/plugin/headless.js';
import { currentHost, stateFolder } from '../../../../core/plugin/host.js';
import { UserError, causeOf } from '../../../../core/util/errors.js';
import { plural } from '../../../../core/util/lists.js';
import { loadConfig } from '../../../../pipelines/config/load.js';
import { type Model, type ModelChoice, chooseModel } from '../../../../pipelines/drafting/models.js';
import type { DraftPrompt, DraftResult } from '../../../../pipelines/operations/authoring/draft.js';
import { redactSecrets } from '../../../../plugins/redactors/secrets/index.js';
import { loadAgents } from '../../agents.js';
import { withBackend } from '../../backend.js';
import { agrees } from '../../confirm.js';
import type { GlobalOptions } from '../../options.js';
import { trialView } from '../../render/trial-view.js';
import { asArgument, withTilde } from '../../render/words.js';
import { isInteractive, note, plain, print, printJson } from '../../terminal.js';
import { scanAndExport } from '../collection/scan.js';

const MAX_REASON = 300;

interface DraftOptions extends GlobalOptions, ModelChoice {
  agent?: string;
  printPrompt?: boolean;
  from?: string;
  yes?: boolean;
  save?: StatedScope;
  force?: boolean;
}

type Draft = Extract<DraftResult, { valid: true }>;
type TryAnswer = (answer: string, draftedBy: string) => Promise<DraftResult>;

const invalid = ({ errors }: Extract<DraftResult, { valid: false }>, whose: string, nextStep: string): UserError =>
  new UserError(
    [`${whose} is not a valid expectations file:`, ...errors.map((each) => `  ${each}`)].join('\n'),
    nextStep,
  );

async function fromFile(file: string, tryAnswer: TryAnswer, { model = 'a model' }: DraftOptions): Promise<Draft> {
  const { text, errors } =
    file === '-' ? { text: await textOf(process.stdin), errors: [] } : await readStatedText(file);
  if (errors[0]) throw new UserError(`${file}: ${errors[0].message}`);
  const result = await tryAnswer(text, model);
  if (result.valid) return result;
  throw invalid(result, 'The answer', 'Give the model these errors, or fix them yourself.');
}

async function answerOf(model: Model, prompt: string): Promise<string> {
  const reply = await model.ask(prompt);
  if ('text' in reply) return reply.text;
  const reason =
    reply.failure === 'failed'
      ? redactSecrets(reply.reason.trim().split('\n').at(-1) ?? '')
          .slice(0, MAX_REASON)
          .replace(/\.$/, '') || 'it gave no reason'
      : FAILURE_WORDS[reply.failure];
  throw new UserError(
    `${model.name} gave no draft: ${reason}.`,
    'Try another model with --with, --model or --endpoint.',
  );
}

async function fromModel(
  { skill, lines, files, prompt }: DraftPrompt,
  tryAnswer: TryAnswer,
  options: DraftOptions,
): Promise<Draft> {
  const host = currentHost();
  const model = chooseModel(options, await loadAgents(options), await loadConfig({ file: options.config, host }), host);
  note(
    `This sends the SKILL.md of ${skill} (${plural(lines, 'line')}) and the names of its ${plural(files, 'bundled file')} to ${model.recipient}. Nothing from any run is sent. --print-prompt shows the text.`,
  );
  if (!options.yes && !process.stdin.isTTY)
    throw new UserError('Nothing was sent, as there is no terminal to ask on.', 'Run it again with --yes.');
  if (!options.yes && !(await agrees('Send it?'))) throw new UserError('Nothing was sent.');
  note(`Asking ${model.name}, which may take a few minutes…`);
  const first = await tryAnswer(await answerOf(model, prompt), model.name);
  if (first.valid) return first;
  note(`Its answer has ${plural(first.errors.length, 'error')}. Asking once more…`);
  const second = await tryAnswer(await answerOf(model, retryPrompt(prompt, first.answer, first.errors)), model.name);
  if (second.valid) return second;
  throw invalid(second, `The second answer of ${model.name}`, 'Try again, or try another model.');
}

function destinationOf(scope: StatedScope, { skill, path: folder }: DraftPrompt): string {
  if (scope === 'user') return path.join(userFolder(stateFolder(currentHost())), fileNameFor(skill));
  if (scope === 'project')
    return path.join(projectFolder(checkoutOnDisk(process.cwd())?.path ?? process.cwd()), fileNameFor(skill));
  if (folder === null || folder.endsWith('.md'))
    throw new UserError(`${skill} has no folder on this machine.`, 'Use --save user or --save project.');
  return path.join(folder, DECLARED_FILE);
}

function save(file: string, draft: string): void {
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o755 });
    fs.writeFileSync(file, draft);
  } catch (error) {
    throw new UserError(`Cannot write ${file}: ${causeOf(error)}.`);
  }
}

export async function draftChecks(name: string, options: DraftOptions): Promise<void> {
  const request = { name, agent: options.agent };
  // The store is left to other commands while the model works.
  const prompt = await withBackend(options, async (ask) =>
    (await scanAndExport(ask)).interrupted ? undefined : ask('draft_prompt', request),
  );
  if (!prompt) return;
  if (options.printPrompt)
    return options.json
      ? printJson(prompt)
      : print(...prompt.prompt.split('\n').map((line) => line.split('\t').map(plain).join('\t')));
  const file = destinationOf(options.save ?? 'user', prompt);
  const isTaken = fs.existsSync(file);
  if (options.save && isTaken && !options.force)
    throw new UserError(`${withTilde(file)} exists already.`, 'Add --force to replace it.');

  const tryAnswer: TryAnswer = (answer, drafted_by) =>
    withBackend(options, (ask) => ask('try_draft', { ...request, answer, drafted_by }));
  const { valid: _, ...draft } =
    options.from === undefined
      ? await fromModel(prompt, tryAnswer, options)
      : await fromFile(options.from, tryAnswer, options);
  if (!options.json) print(...(options.save ? [] : draft.draft.split('\n').map(plain)), trialView(draft));

  const question = `${isTaken ? 'Replace' : 'Save it as'} ${withTilde(file)}?`;
  const saves = options.save !== undefined || (!options.yes && isInteractive(options) && (await agrees(question)));
  if (saves) {
    save(file, draft.draft);
    await withBackend(options, (ask) => scanAndExport(ask));
  }
  if (options.json) return printJson({ ...draft, saved: saves ? file : null });
  note(
    saves
      ? `Saved ${withTilde(file)}. Past runs have been checked against it. Next: sri skills show ${asArgument(name)} --lines`
      : 'Nothing was saved. --save keeps a draft, and --from takes the YAML above without asking the model again.',
  );
}
