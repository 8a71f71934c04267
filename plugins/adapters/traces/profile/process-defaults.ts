// The subagent, question and to-do tools of well-known agents. A released profile never changes, and these only add
// facts to calls that it already reads, so they lie below every profile and belong to the format's own version.
import { type Layer, profileSchema } from './schema.js';

export const PROCESS_DEFAULTS: Layer = profileSchema.parse({
  name: 'process-defaults',
  fields: { refused: { from: 'field.output', match: "^(Error: )?The user doesn't want to proceed" } },
  tools: {
    subagent: { names: ['Agent', 'Task', 'spawn_agent'], argument: ['description', 'task_name'] },
    question: {
      names: [
        'AskUserQuestion',
        'ExitPlanMode',
        'request_user_input',
        'request_user_input_async',
        'question',
        'plan_exit',
      ],
    },
    todo: { names: ['TodoWrite', 'TaskCreate', 'TaskUpdate', 'update_plan'], argument: ['todos', 'plan'] },
  },
});
