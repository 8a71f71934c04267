// The bytes by which a rollout may show a skill's use.
import type { SkillSigns } from '../../../core/agents.js';

const SESSION_ID = /"(?:id|session_id|parent_thread_id)": ?"([^"]+)"/g;

export const codexSkillSigns: SkillSigns = {
  // A read of a skill's file, and the `<skill>` that the user named.
  marks: [/skill(?:\.md|>)/i],
  // Every session is given the list of skills, and instructions that speak of SKILL.md.
  ignoredLines:
    /^\{"timestamp":"[^"]*",(?:"ordinal":\d+,)?"type":"(?:session_meta|turn_context|world_state|compacted|response_item","payload":\{"type":"(?:additional_tools|message",(?:"id":"[^"]*",)?"role":"developer))"/,
  sessionsOf: (_, head) => [...(head.split('\n', 1)[0] ?? '').matchAll(SESSION_ID)].flatMap((found) => found.slice(1)),
};
