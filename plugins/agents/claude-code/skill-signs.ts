// The bytes by which a transcript may show a skill's use.
import path from 'node:path';
import type { SkillSigns } from '../../../core/agents.js';
import { SKIPPED } from './transcript.js';

export const claudeSkillSigns: SkillSigns = {
  marks: [
    // The Skill tool, a response's `attributionSkill`, a read of a skill's file, and a skill's injected text.
    /skill(?:"|\.md|(?<=for this skill):)/i,
    // A typed command that expands to a prompt, and one that failed.
    /command-(?:message>(?<="<command-message>)|stderr>)/,
  ],
  // Some of these copy the request to the model, whose list of tools names the Skill tool.
  ignoredLines: SKIPPED,
  // Older versions keep a subagent's file beside its parent's, where only its rows name the session.
  sessionsOf: (file, head) => [
    /([^/\\]+)[/\\]subagents[/\\]/.exec(file)?.[1] ?? path.basename(file, '.jsonl'),
    ...(/"sessionId": ?"([^"]+)"/.exec(head)?.slice(1) ?? []),
  ],
};
