import { expect, test } from 'vitest';
import { socketPath } from '../../../core/util/sockets.js';
import { frame } from '../../../plugins/receivers/hooks/message.js';
import { acknowledged } from '../../../plugins/receivers/hooks/socket.js';
import { toolEnd } from '../../support/hooks.js';
import { Sandbox } from '../../support/sandbox.js';
import { eventually, serve } from '../../support/service.js';

test("a project's skills are found although its session began without naming it", async () => {
  const box = new Sandbox();
  const cwd = `${box.home}/orchard`;
  box.write(`${cwd}/.claude/skills/graft/SKILL.md`, '---\nname: graft\ndescription: Graft.\n---\n');
  const { ask } = await serve(box);
  const send = (payload) =>
    acknowledged(
      socketPath(box.state, 'hook'),
      frame({ format: 'claude-code-hooks', stamp: Date.now() * 1000, body: Buffer.from(JSON.stringify(payload)) }),
      30_000,
    );
  const projects = async () => (await ask('sql', { sql: 'select project from sessions' })).rows;
  await send(toolEnd(box, 1, { cwd: undefined }));
  await eventually(async () => expect(await projects()).toEqual([[null]]));
  // Long enough for the service to have looked at that session, which a right result does not depend on.
  await new Promise((resolve) => setTimeout(resolve, 1000));
  await send(toolEnd(box, 2, { cwd }));
  await eventually(async () => expect(await ask('skills')).toMatchObject([{ name: 'graft' }]));
});
