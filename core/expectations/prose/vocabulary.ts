// The vocabulary of obligation, in English and Chinese.

/** Matches any of the comma-separated patterns. Those in Latin letters match whole words only. */
export function anyOf(list: string, at: 'start' | 'end' | 'whole' | 'anywhere' = 'anywhere'): RegExp {
  const patterns = list.split(/,\s+/).map((pattern) => pattern.trim().replace(/\s+/g, ' '));
  const spaced = patterns.filter((pattern) => /^[ -~]+$/.test(pattern));
  const unspaced = patterns.filter((pattern) => !spaced.includes(pattern));
  const any = [`(?<![\\w-])(?:${spaced.join('|')})(?![\\w-])`, ...unspaced].join('|');
  const [start, end] = [at === 'start' || at === 'whole' ? '^' : '', at === 'end' || at === 'whole' ? '$' : ''];
  return new RegExp(`${start}(?:${any})${end}`, 'i');
}

export const RUN_VERBS = 'run, re-?run, execute, invoke, call, launch, 运行, 执行, 调用';
export const RUNS_SOMETHING = new RegExp(`${anyOf(RUN_VERBS).source}[^\uFFFC]*\uFFFC`, 'i');
export const READ_VERBS = 'read, re-?read, load, open, study, review, consult, follow, 阅读, 读取, 加载, 查阅, 遵循';
export const WRITE_VERBS = `write, save, create, generate, produce, output, export, store, record, append, emit, persist,
  写入, 保存, 创建, 生成, 输出`;
export const EDIT_VERBS = 'update, edit, modify, add, remove, bump, insert, prepend, 更新, 修改';
export const VERIFY_VERBS =
  'verify, validate, confirm, ensure, make sure, check, test, lint, type[- ]?check, 验证, 校验, 检查, 确认';

export const VERBS = `${RUN_VERBS}, ${READ_VERBS}, ${WRITE_VERBS}, ${EDIT_VERBS}, ${VERIFY_VERBS}, use, analy[sz]e, apply,
  assemble, assess, audit, begin, build, bundle, calculate, capture, classify, clean, clone, collect, commit, compare,
  compile, complete, compose, compute, convert, copy, count, define, delete, deploy, detect, determine, discover,
  dispatch, do, download, draft, evaluate, examine, extract, fetch, fill, finali[sz]e, find, finish, fix, format, gather,
  get, identify, implement, import, init, initiali[sz]e, inspect, install, list, locate, look, make, measure, merge,
  package, parse, perform, populate, post, prepare, process, publish, pull, push, put, query, rebase, rebuild, refresh,
  regenerate, render, resolve, retrieve, scaffold, scan, search, send, set up, spawn, stage, start, submit,
  summari[sz]e, sync, tag, understand, upload, watch, monitor, wait, switch, 使用, 获取, 分析, 提交, 推送, 构建, 填写, 派遣, 按照, 根据, 将, 把, 用`;

/** Words that make what is near them depend on something. */
export const GUARD = anyOf(`if, when, whenever, unless, otherwise, else, in case, depending, depends on, where possible,
  where (?:needed|applicable|relevant|appropriate|available), as (?:needed|necessary|required|appropriate|applicable),
  on (?:demand|request|failure|error|approval|windows|macos|linux), optional(?:ly)?, alternative(?:ly|s)?, either,
  prefer(?:red|ably)?, recommended, consider, try, may, might, can, could, feel free, ideally, typically, usually,
  e\\.g\\.?, for example, for instance, examples?, such as, like, or (?:similar|equivalent|the equivalent), etc, one of,
  whichever, as a (?:guide|reference|starting point), fall ?back, by default, defaults?, for (?:each|every|any)(?! of these), only (?:for|on|after|in), first[- ]time, (?:on )?(?:the )?first (?:run|use)(?= or| only|\\)|,), one[- ]time,
  (?:tell|ask|instruct|remind|have|advise|prompt) (?:the )?(?:user|them), suggest, recommend, offer, propose,
  如果, 若, 如需, 如有, 可选, 可以, 示例, 例如, 比如, 否则, 除非, 必要时, 按需, 建议, 推荐, 或者, 仅当, 时，`);

/** "Check if the tree is clean" asks a question; it sets no condition. */
export const QUESTION = /\b(check|see|determine|verify|detect|test|confirm|find out|know)s? (if|when)\b/gi;

export const NEGATION =
  anyOf(`never, not, don['’]t, don't, doesn't, no need, avoid, without, instead of, rather than, skip,
  不要, 禁止, 切勿, 绝不, 不得, 无需, 不需要`);

export const BAN = `never(?: ever)?, do not(?: ever)?, don.t(?: ever)?, (?:you )?(?:must|should) (?:not|never), under no circumstances?,
  绝不要?, 不要, 禁止, 切勿,
  不得, 严禁`;

export const EMPHASIS = anyOf('must, always, mandatory, 必须, 务必');

/** A step that says this of itself, on any of its lines, is not taken in every run. */
export const WAIVER =
  anyOf(`skip (?:this|the|to|it|ahead)(?! (?:file|line|item|entry))\\w*, this (?:step|phase|section) (?:is optional|only|applies),
  only (?:run|do|perform) this, overrides? this default, 跳过此步, 跳过本步`);

/** Said of a target anywhere, this outweighs an order elsewhere. */
export const AVAILABILITY = anyOf(
  '(?:if|when|where) (?:it is |they are )?(?:available|installed), (?:is|are) optional',
);

/** Titles of sections that list, explain or repair. */
export const ASIDE_TITLE =
  anyOf(`troubleshoot\\w*, errors?, failures?, recovery, rollback, debugging, faq, edge cases?, options?,
  variants?, modes?, scenarios?, cases?, (?:path|route|approach|method|strategy|pattern|track|workflow) (?:[a-z]|\\d+),
  advanced, manual(?:ly)?, samples?, what .{1,40} does, how (?:it|this|the .{1,30}) works, under the hood, internals,
  anti-?patterns?, mistakes, wrong, bad, related, see also, 故障, 常见问题, 排查, 方案, 场景`);

/** Titles of sections that give other ways to use the skill. */
export const CASES_TITLE = anyOf('use cases, modes, (?:other|individual|alternative) \\w+s', 'end');

/** Titles of sections that hold no orders, unless the title is itself a step. */
export const CATALOG_TITLE =
  anyOf(`references?, resources, bundled, available, tips, patterns, features, capabilities, commands,
  operations, recipes, tasks, workflows, install(?:ation)?, set-?up, configuration, dependencies, integrations?, 参考, 资源, 安装`);

export const PROCEDURE_TITLE =
  anyOf(`workflow, process, procedure, steps, step-by-step, instructions, phases, pipeline, protocol,
  execution, flow, runbook, playbook, your (?:task|job), what to do, 流程, 步骤, 如何`);

/** Titles that name no topic, so that what is under them belongs to the section above. */
export const PLAIN_TITLE = anyOf(
  `(?:(?:the|main|core|complete|standard|execution|detailed|required|mandatory|high-level|step-by-step|process|workflow) ){0,2}(?:workflow|process|procedure|steps|instructions|phases|flow), actions?, commands?, task, run, do,
  how, (?:basic )?usage, script, goal, purpose, objective, why, inputs?, important, critical, (?:required )?outputs?, deliverables?, verification, validation, 操作, 命令`,
  'whole',
);

export const OUTPUT_TITLE = anyOf('outputs?(?: (?:contract|files?|location))?, deliverables?, 输出, 产出', 'start');

export const FIRST_TITLE = anyOf(
  '(?:read|load) .*(?:first|in order), required reading, on activation, pre-?flight, prerequisites?, preconditions?, before (?:you (?:start|begin)|starting)',
  'start',
);

/** Titles of what follows the steps in every run. */
export const LAST_TITLE = anyOf(
  'after (?:the |you )?\\w+, (?:\\w+ )?hand-?off, wrap(?:ping)?[- ]up, finally, finish(?:ing)?(?: up)?',
  'whole',
);

export const SUMMARY_TITLE = anyOf('overview, the (?:iron )?(?:law|rule)', 'whole');

export const CONTEXT_TITLE = anyOf('context, orient\\w*, background, (?:current|repo\\w*|project) state, 上下文');

export const USAGE_TITLE = anyOf('quick ?start, (?:basic )?usage, how to (?:use|run)(?: it)?', 'whole');

export const CHECK_TITLE = anyOf(
  '(?:final )?(?:verify|verification|validate|validation), before (?:you finish|finishing), 验证',
  'whole',
);

export const RULES_TITLE =
  anyOf(`rules?, constraints?, safety, guardrails?, important, critical, notes?, never, don.ts?, do not,
  forbidden, prohibited, banned, requirements, boundaries, polic(?:y|ies), guidelines, warnings?, 规则, 红线, 禁止, 注意`);

export const VERIFICATION =
  anyOf(`verify, verification, validate, validation, to (?:ensure|confirm), must (?:pass|exit), until it passes, \uFFFC (?:passes|exits 0),
  check (?:it|them|your work|the (?:result|output)) (?:with|using|by), to check (?:it|them|your work|the (?:result|output))(?=[.:]|$),
  quality (?:gates?|checks?), final checks?, 验证, 校验`);

/** A check of what a run starts from says nothing of its result. */
export const PRECONDITION =
  anyOf(`auth\\w*, log(?:ged)? ?in, prereq\\w*, pre-?flight, preconditions?, installed, environment, inputs?,
  baseline, 前置, 环境`);

export const IS_TO_FAIL =
  /\b(?:watch|see|verify|confirm|make sure|ensure)(?: that)? (?:it|they|them|the (?:new )?tests?) fails?\b/i;
