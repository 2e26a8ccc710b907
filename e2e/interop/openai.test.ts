import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliWithTeam } from '../kit/cli-driver';
import { API_KEY, startHost } from '../kit/clients/host';
import { ROOT } from '../kit/paths';
import { broken } from '../kit/scripted-model';
import { venvPython } from '../python/venv';

test('OpenAI’s client for Python uses a team as a model', async () => {
  const cli = await cliWithTeam(
    ({ task, prompt }) => {
      if (task === 'Who am I?') return /I am (\w+)/.exec(prompt)?.[1];
      return { 'Go on': 'Thé end 😀', Count: '{"n": 3}', Break: broken }[task];
    },
    { agents: ['lead'] },
  );
  const { url } = await startHost(cli, ['team.yaml']);
  const client = cli.launch(await venvPython(), [join(ROOT, 'e2e/python/openai_client.py'), url, API_KEY]);
  const { code, stdout, stderr } = await client.ended;
  expect(code, stderr).toBe(0);
  expect(JSON.parse(stdout)).toEqual({
    whole: ['Ada', 10],
    streamed: ['Thé end 😀', 10],
    parsed: 3,
    failures: [
      ['AuthenticationError', 'invalid_api_key'],
      ['NotFoundError', 'model_not_found'],
      ['InternalServerError', 'model_failed'],
    ],
  });
  expect(cli.model.calls).toHaveLength(4);
});
