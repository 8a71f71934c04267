// Classifies the programs that skills name: checkers, installers, servers and general utilities.
import { hasFileOperands } from '../../shell/programs/file-operands.js';
import { isInterpreter } from '../../shell/programs/launchers.js';
import { setOf } from '../../shell/options.js';
import { DATA_PROGRAMS, SUBCOMMANDS } from '../../shell/programs/known-programs.js';

export const CHECKERS =
  setOf(`pytest mypy pyright eslint tsc jest vitest mocha rspec rubocop flake8 pylint shellcheck phpunit phpstan tox
  golangci-lint swiftlint actionlint yamllint markdownlint hadolint ctest`);
const OTHER_PROGRAMS =
  setOf(`bicep ffmpeg ffprobe pandoc prettier black xcodebuild cmake rake rails flutter dart mix prisma supabase
  semgrep trivy magick pdftotext pdftoppm soffice rsync scp rm curl wget dd`);
const SHELL_WORDS =
  setOf(`cd pushd popd pwd export set unset source . exit return local declare command open xdg-open start code cp mv
  rm ln touch tee sort uniq cut awk sed jq yq diff ps lsof uname whoami clear base64 shasum sha256sum md5sum tar zip unzip`);

const INSTALLERS = setOf('brew apt apt-get apk dnf yum winget choco nvm');

/** Words that any program may have as a subcommand. Any other operand may be a value, so it is left out. */
export const COMMON_SUBCOMMANDS =
  setOf(`add analyze apply audit auth build check clean compile config convert create delete deploy diff
  doctor export fetch fmt format generate get import info init inspect install lint list login merge migrate new plan publish pull
  push release remove render reset review run scan search send serve set show start status stop sync test update upgrade
  validate verify view`);

/** An agent may do the same with its own tools or another program, so its absence shows nothing. */
export const isUtility = (program: string): boolean =>
  DATA_PROGRAMS.has(program) || SHELL_WORDS.has(program) || hasFileOperands(program);

export const isKnownProgram = (program: string): boolean =>
  SUBCOMMANDS.has(program) || CHECKERS.has(program) || OTHER_PROGRAMS.has(program) || isInterpreter(program);

/** Whether the command's exit code verifies the work. */
export const isChecker = (program: string, words: readonly string[]): boolean =>
  CHECKERS.has(program) ||
  program === 'pre-commit' ||
  (!['git', 'gh'].includes(program) &&
    words.some((word) => /^(?:test|lint|type-?check|check|validate|verify|vet|clippy)(?:$|:(?!fix|watch))/.test(word)));

/** Done once for a machine or a checkout, so most runs find it done. */
export const isSetup = (program: string, words: readonly string[]): boolean =>
  INSTALLERS.has(program) || words.some((word) => /^(?:install|i|ci|login|venv|setup|configure)$/.test(word));

/** Whether the command runs until it is stopped, so that its exit code verifies nothing. */
export const isServer = (words: readonly string[]): boolean =>
  words.some((word) => /^(?:dev|start|serve|watch|up)$/.test(word));

const LOOKUP =
  /^(?:git (?:status|log|diff|show|branch|rev-parse|rev-list|merge-base|config|remote(?: get-url)?|ls-files|symbolic-ref|describe|blame|worktree list)|gh (?:repo|pr|issue|run|auth) (?:view|list|diff|status))$/;

/** Whether the command only shows what the agent may know already, or can find out in other ways. */
export const isLookup = (target: string): boolean => LOOKUP.test(target);

export const isUsualTestCommand = (target: string): boolean =>
  /^(?:(?:npm|pnpm|yarn|bun|cargo|go)(?: run)? test|(?:python3? -m )?pytest)$/.test(target);
