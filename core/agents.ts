// The entry point `skill-runtime-intelligence/agents`: all that the built-in agents need beyond `index.ts`.
// Whatever is exported here stays for good, and is documented where it is declared.
// This file loads neither the store nor the CLI.

// Reading records.
export { isFields, texts } from './util/json.js';
export { isAbsolute, baseName, folderOf, isSkillFile, isWindowsPath, UNKNOWN_FOLDER } from './util/paths.js';
export { provisionalId, stableId } from './model/ids.js';
export { timeOfLog, type TelemetryRecord } from './plugin/telemetry.js';

// Making facts.
export { STAGES, PROCESS_FACTS } from './model/vocabulary.js';
export { NAME as NAME_PATTERN, type FactOf, type Ending, type FailureReason } from './model/facts.js';
export { fingerprintOf } from './skills/fingerprint.js';
export { skillTextFacts } from './facts/skill-text.js';
export { listedDescription } from './facts/listed-description.js';
export { availableSkills, availableSkillEntry } from './facts/available-skills.js';
export { commandResult, type CallResult } from './facts/command-result.js';
export { closingQuestion } from './facts/questions.js';
export { hasPurpose, summaryField } from './facts/summaries.js';
export { missingFileHashes } from './shell/missing-files.js';
export { parseArgv } from './shell/parse-command.js';
export { patchPaths } from './shell/programs/patch.js';

// Reading hook payloads.
export {
  hookFormat,
  startSession,
  endSession,
  endTurn,
  SUBAGENT_READERS,
  callIdOf,
  type Hook,
  type HookReader,
} from './plugin/hook-format.js';

// Reading session files that are not JSON Lines.
export { wholeFile, UnreadableFile, orUnreadable, type LineReading } from './files/json-lines.js';
export { parseLine } from './files/line-feeder.js';
export { stampOf, isUpToDate } from './files/cursor.js';
export { partOf } from './plugin/receiver.js';
export { codeOf, causeOf } from './util/errors.js';
export type { SessionFolder } from './plugin/agent.js';
export type { Importer, ImportContext } from './plugin/importer.js';

// Stating skill rules for `skillFinder`.
export { error as skillError, warning as skillWarning, skippedBy, hasProblem } from './skills/problems.js';
export { foldersUp, foldersUpToRepository } from './skills/walk.js';
export type { AgentTraits } from './plugin/agent.js';
export type { SkillFinder, SkillFolder, FolderLayout } from './skills/finder-types.js';
export type { SkillRoot, SkillView, Offer } from './skills/agent-rule-types.js';
export type { SkillProblem, SkillScope } from './model/skill.js';
export { JSONC_SYNTAX, type SettingsReader } from './skills/settings-files.js';

// Telling which session files a long scan reads first.
export type { SkillSigns } from './plugin/agent.js';

// Writing a finder by hand, where `skillFinder` does not fit.
export { walkSkills } from './skills/walk.js';
export { settingsReader } from './skills/settings-files.js';
export { mergeProblems, unreadableProblem } from './skills/problems.js';
export { changeTime } from './skills/bundled-files.js';
export { tokensIn } from './skills/tokens.js';
export type { InstalledSkill } from './model/skill.js';
export type { ReportingSearch } from './skills/skill-finder.js';
export type { Listing } from './skills/finder-types.js';

// Installing hooks and telemetry.
export { configuredPath, expandHome, type Host } from './plugin/host.js';
export { isInstalled } from './install/detect.js';
export { JsonSettings } from './install/json-settings.js';
export { readExactly } from './install/write.js';
export { hookCommand, isManagedCommand } from './install/hook-command.js';
export { ManagedFile, MANAGED_HEADER } from './install/managed-file.js';
export { rowSenderSource, type RowSender } from './install/row-sender.js';
export { addHooks, removeHooks, managedHooks, inspectHooks } from './install/hook-entries.js';
export {
  MANAGED_MARKER,
  type Installer,
  type InstallPlan,
  type FileChange,
  type ChannelSetup,
  telemetrySetup,
} from './plugin/installer.js';
export { UserError } from './util/errors.js';

// Asking the agent's model, for `sri skills draft`.
export type { Headless, ModelReply, ProgramResult, RunProgram } from './plugin/headless.js';
