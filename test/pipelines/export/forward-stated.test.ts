import fs from 'node:fs';
import { expect, test } from 'vitest';
import { EditedSkill, entries } from '../../support/edited-skill.js';
import { connect, forward } from '../../support/forwarding.js';
import { withRuntime } from '../../support/in-process.js';
import { Sandbox } from '../../support/sandbox.js';
import { teamService } from '../../support/team.js';

test.each(['on disk', 'only in a session'])(
  "a team service follows a workstation's expectations file, for a skill %s",
  async (where) => {
    const skill = new EditedSkill().run('make dig', 'make mulch');
    const [{ box }, team] = [skill, await teamService(new Sandbox())];
    if (where !== 'on disk') fs.rmSync(skill.dir, { recursive: true });
    await connect(box, team.url, team.tokens.ingest, team.tls?.tlsCert);
    const file = `${box.state}/expectations/beds.yaml`;
    const seen = await withRuntime(box, async ({ ask }) => {
      const adherences: string[] = [];
      for (const text of [
        undefined,
        entries('run: make water'),
        entries('run: make dig'),
        entries('run: make rest'),
        undefined,
      ]) {
        if (text) box.write(file, text);
        else fs.rmSync(file, { force: true });
        await ask('scan', {});
        await forward(ask);
        adherences.push((await team.ask('runs', {}))[0].adherence);
      }
      return adherences;
    });
    expect(seen).toEqual(['followed', 'deviated', 'followed', 'deviated', 'followed']);
    const { body } = await team.call('/api/skills/beds/lines', { token: team.tokens.viewer });
    expect(body).toMatchObject({ text: null, lines: [{ followed: 1 }, { followed: 1 }] });
  },
);
