import { expect, test } from 'vitest';
import { withRuntime } from '../../support/in-process.js';
import { completion, inferring, mockModel, suggestion } from '../../support/mock-model.js';
import { Workshop, runIn } from './support.js';

const KEY = 'plain-dummy-key';

async function setUp(options = {}) {
  const mock = await mockModel();
  const openai = { endpoint: `${mock.endpoint}/?v=1`, model: 'small', api_key: KEY, ...options };
  const box = new Workshop().configure({ rules: {}, openai }).skill('invoice');
  const clean = box.run('invoice');
  const failed = box.run('invoice', {
    exit: 3,
    more: (transcript) =>
      transcript
        .tool('Read', { file_path: '/srv/Big Client/terms.md' })
        .sh('cat ~/private/notes.txt ../sibling/a.txt > out/sum.txt')
        .tool('Write', { file_path: '/srv/other/copy.md', content: 'CANARY' }),
  });
  return { mock, box, clean, failed };
}

test('a model is sent minimized evidence once, and only answers that cite real evidence are kept', async () => {
  const { mock, box, clean, failed } = await setUp();
  mock.reply = ({ run }) => {
    const { id } = run.steps.find((step) => step.exit_code === 3);
    const sound = suggestion([id], { grade: 'observed', next_step: `Try ghp_${'a1B2'.repeat(9)}.` });
    const unsound = [suggestion([id, '0123456789abcdef']), suggestion([]), suggestion([id], { missing: [] }), 7];
    return completion(
      `<think>{hm}</think>\n\`\`\`json\n${JSON.stringify({ inferences: [...unsound, sound] })}\n\`\`\``,
    );
  };
  await withRuntime(box, async ({ ask }) => {
    const statuses = async (request) => (await ask('explain', request)).explainers.map(({ status }) => status);
    const id = await runIn(ask, failed);
    expect(await statuses({ id: await runIn(ask, clean) })).toEqual(['abstained', 'abstained']);
    expect(await statuses({ id, offline: true })).toEqual(['answered', 'not_asked']);
    expect([mock.requests, (await ask('sql', { sql: 'from inferences' })).rows]).toEqual([[], []]);

    const { inferences, explainers } = await ask('explain', { id });
    expect(explainers[1]).toMatchObject({ id: 'openai', status: 'answered', dropped: 4 });
    expect(inferences.slice(1)).toMatchObject([
      { explainer: 'openai', grade: 'inferred', next_step: 'Try [redacted].', evidence: [{ kind: 'event' }] },
    ]);
    const [request] = mock.requests;
    expect(request).toMatchObject({ url: '/v1/chat/completions?v=1', headers: { authorization: `Bearer ${KEY}` } });
    const sent = JSON.stringify(request.body);
    for (const kept of ['scripts/bill.sh', 'out/sum.txt', '"small"']) expect(sent).toContain(kept);
    const { prompt_hash } = await ask('run', { id });
    for (const hidden of ['CANARY', box.home, failed, prompt_hash, 'Client', '/srv', 'private', 'sibling', KEY])
      expect(sent).not.toContain(hidden);

    for (const offline of [false, true]) expect((await ask('explain', { id, offline })).inferences).toEqual(inferences);
    expect(mock.requests).toHaveLength(1);
    await ask('explain', { id, refresh: true });
    expect(mock.requests).toHaveLength(2);
    const cited = 'select explainer, evidence[1] in (select id from events) from inferences order by 1';
    expect((await ask('sql', { sql: cited })).rows).toEqual([
      ['openai', true],
      ['rules', true],
    ]);

    // A revised run outdates what was said of it.
    await ask('verify', { run: id, passed: false, by: 'ci' });
    expect((await ask('sql', { sql: 'from inferences' })).rows).toEqual([]);
    expect(await statuses({ id, offline: true })).toEqual(['answered', 'not_asked']);
  });
  expect(await box.placesHolding(KEY)).toEqual([expect.stringContaining('sri.config.yaml')]);
});

test('when the endpoint is wrong or down, the cause is named and the rules still answer', async () => {
  const { mock, box, failed } = await setUp();
  const elsewhere = await mockModel();
  const replies = [
    [{ status: 401, body: `Wrong key ${KEY}` }, 'answered 401: check api_key'],
    [{ status: 500 }, 'answered 500'],
    [{ status: 307, headers: { location: `${elsewhere.endpoint}/chat/completions` } }, 'answered 307'],
    [{ body: '<html>' }, 'not the JSON'],
    [completion('I think that {it} broke.'), 'not the JSON'],
    [completion(null), 'not the JSON'],
    [{ body: JSON.stringify({ choices: [{ message: { content: null, refusal: KEY } }] }) }, 'refused to answer'],
    [{ body: JSON.stringify({ choices: [{ message: { content: '{"infer' }, finish_reason: 'length' }] }) }, 'cut off'],
    [inferring(suggestion(['x'.repeat(2 ** 21)])), 'not the JSON'],
  ] as const;
  await withRuntime(box, async ({ ask }) => {
    const id = await runIn(ask, failed);
    const failsWith = async (words) => {
      const answer = await ask('explain', { id });
      expect(answer.explainers[1]).toMatchObject({ status: 'failed', error: expect.stringContaining(words) });
      expect(answer.inferences).toMatchObject([{ explainer: 'rules' }]);
      expect(JSON.stringify(answer)).not.toContain(KEY);
    };
    for (const [reply, words] of replies) {
      mock.reply = () => reply;
      await failsWith(words);
    }
    expect(elsewhere.requests).toEqual([]);

    mock.reply = (_, { body }) => (body.response_format ? { status: 400 } : inferring(suggestion(['r_0'])));
    expect((await ask('explain', { id })).explainers[1]).toMatchObject({ status: 'answered', dropped: 1 });
    mock.close();
    await failsWith('could not be reached');
  });
});

test('a slow endpoint is given up on, and the command still succeeds', async () => {
  const { mock, box, failed } = await setUp({ timeout_ms: 100 });
  mock.reply = () => undefined;
  const id = await withRuntime(box, ({ ask }) => runIn(ask, failed));
  const { code, stdout, stderr } = await box.sri('explain', id.slice(0, 8));
  expect([code, stderr]).toEqual([0, expect.stringMatching(/openai failed: .* did not answer within 0.1 s/)]);
  expect(stdout).toMatch(/invoice {2}failed at Resources[^]*inferred by rules[^]*Next[^]*Evidence[^]*Missing/);
});
