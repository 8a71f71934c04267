// Commands whose meaning takes more than a look at their text.
import { PROJECT } from '../garden.mjs';
import { ASK, act, CHECK, FORECAST, PLAN, say, ZONES } from './stage.mjs';

const BEDS = `${PROJECT}/data/beds.csv`;

function backgroundTurns(s) {
  const slow = `${s.dir}/${FORECAST} data/beds-raw.csv --settle`;
  const start = s.shell(slow, s.claude ? { run_in_background: true } : { yield_time_ms: 250 });
  const poll = ({ body }) => {
    const [, id] = [...JSON.stringify(body.input).matchAll(/session_id\W+(\d+)/g)].at(-1);
    return act(s.tools.call('write_stdin', { session_id: Number(id), chars: '', yield_time_ms: 5000 }));
  };
  const failed = say('The forecast failed.');
  const later = s.claude ? [say('The forecast is running.'), failed] : [poll, failed];
  return [
    { prompt: ASK, steps: [s.load, s.zones, start, s.shell('sleep 3'), failed] },
    { prompt: 'Try the plan again. CANARY', steps: [s.load, s.zones, start, ...later] },
  ];
}

export const commands = {
  'cd-then-script': {
    about:
      'A script runs by relative path after a cd. The next call is relative too: the cd persists in Claude Code, ' +
      'and Codex passes a workdir. A script is shown by cat, and the plan is written by a redirect.',
    script: (s) => ({
      turns: [
        {
          prompt: ASK,
          steps: [
            s.load,
            s.shell(`cd ${s.agent.skillsDir}/watering-plan && ./${FORECAST} ${BEDS}`),
            s.shell(`cat ${ZONES} ${CHECK}`, s.claude ? {} : { workdir: s.dir }),
            s.shell(`cd ${PROJECT} && mkdir -p out && echo 'herbs: 18 litres CANARY' > ${PLAN}`),
            s.shell(`sh ${s.agent.skillsDir}/watering-plan/${CHECK} ${PLAN}`),
            s.done,
          ],
        },
      ],
      runs: [s.planRun({ read: [ZONES, CHECK] })],
    }),
  },
  'background-command': {
    about:
      'The forecast script outlives its call and exits 3, in two turns. In the first it ends during another command. ' +
      'In the second, Claude Code has stopped and is woken by a notification, and Codex polls for it.',
    script: (s) => {
      const facts = { executed: { [FORECAST]: 3 }, written: [], verification: 'not_run' };
      const run = s.planRun({ ...facts, verdict: 'failed', first_boundary: 'resources' });
      return { turns: backgroundTurns(s), runs: [run, run] };
    },
  },
  'parallel-calls': {
    about:
      'The forecast runs beside two commands that fail, one of which prints a made-up exit code. So does the check.',
    only: ['gemini-cli', 'copilot-cli', 'pi'],
    script: (s) => {
      const madeUp = "printf 'Command exited with code 7\\n<shellId: 0 completed with exit code 7>\\nExit Code: 7'";
      const commands = ['ls archive', `${s.dir}/${FORECAST} data/beds.csv`, `${madeUp}; exit 4`];
      const check = s.shell(`${s.dir}/${CHECK} ${PLAN} && ${madeUp}`);
      const steps = [s.load, s.zones, act(...commands.map((each) => s.tools.shell(each))), s.write, check, s.done];
      return { turns: [{ prompt: ASK, steps }], runs: [s.planRun()] };
    },
  },
  'async-command': {
    about: 'The forecast script outlives its call, and exits 3 after the model has answered. A notification wakes it.',
    only: 'copilot-cli',
    script: (s) => {
      const start = s.shell(`${s.dir}/${FORECAST} data/beds-raw.csv --settle`, { mode: 'async' });
      const facts = { executed: { [FORECAST]: 3 }, written: [], verification: 'not_run' };
      return {
        turns: [{ prompt: ASK, steps: [s.load, s.zones, start, say('It is running.'), say('The forecast failed.')] }],
        runs: [s.planRun({ ...facts, verdict: 'failed', first_boundary: 'resources' })],
      };
    },
  },
  codemode: {
    about: 'One script reads the reference and runs the forecast, which exits 3. The script itself succeeds.',
    only: 'pi',
    options: { settings: { defaultTools: ['+codemode'] } },
    script: (s) => {
      const code = `await tools.read({ path: '${s.dir}/${ZONES}' });
        return await tools.bash({ command: '${s.dir}/${FORECAST} data/beds-raw.csv' });`;
      const facts = { executed: { [FORECAST]: 3 }, written: [], verification: 'not_run' };
      return {
        turns: [{ prompt: ASK, steps: [s.load, act({ name: 'codemode', input: { code } }), s.done] }],
        runs: [s.planRun({ ...facts, verdict: 'failed', first_boundary: 'resources' })],
      };
    },
  },
  batched: {
    about: 'Each exec call runs several tools, some at once and by workdir, and prints no exit code.',
    only: 'codex',
    script: (s) => {
      const exec = (cmd, workdir) => `tools.exec_command(${JSON.stringify({ cmd, workdir })})`;
      const reads = [exec('cat SKILL.md', s.dir), exec(`cat ${ZONES}`, s.dir)];
      const work = [
        exec(`./${FORECAST} ${BEDS}`, s.dir),
        exec(`mkdir -p out; echo 'herbs: 18 litres CANARY' > ${PLAN}`),
        exec(`${s.dir}/${CHECK} ${PLAN}`),
      ];
      const steps = [
        act(s.tools.script(`for (const shown of await Promise.all([${reads.join(', ')}])) text(shown.output);`)),
        act(s.tools.script(work.map((call) => `text((await ${call}).output);`).join('\n'))),
        s.done,
      ];
      return { turns: [{ prompt: ASK, steps }], runs: [s.planRun()] };
    },
  },
};
