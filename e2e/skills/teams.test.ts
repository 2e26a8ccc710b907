import { expect, test } from 'vitest';
import { startTeam } from '../kit/engine-driver';
import { HAS_PYTHON } from '../kit/processes';
import { call } from '../kit/scripted-model';

const python = (name, body) => `from hermes_agent.skills import Skill
from hermes_agent.collaboration import HIACPMessage, Performative

class It(Skill):
    name = "${name}"
    description = "For a test."

    async def execute(self, text: str):
        ${body}
`;

const LEAD = `team = self.agent.collaboration
        for skill in ("shout", "reverse"):
            worker = await team.discover_agent_by_skill(skill)
            content = {"skill": skill, "parameters": {"text": text}}
            reply = await team.send_and_wait(HIACPMessage(receiver_id=worker, performative=Performative.REQUEST, content=content), timeout=60)
            text = reply.content["result"]
        return [await team.discover_agent_by_skill("absent"), await self.agent.llm.invoke(text)]`;

test('a Python lead discovers two Python workers, asks them in turn and calls its model', async () => {
  const agents = [
    { id: 'lead', coordinator: 'lead', reach: 'registry' },
    { id: 'a', skills: ['shout'] },
    { id: 'b', skills: ['reverse'] },
  ];
  const files = {
    'skills/one.py': python('lead', LEAD),
    'skills/two.py': python('shout', 'return text.upper()'),
    'skills/three.py': python('reverse', 'return text[::-1]'),
  };
  const { run } = await startTeam({ agents }, ({ task }) => `Seen ${task}`, { files });
  const { talk, messages } = await run('abc');
  if (!HAS_PYTHON) return expect(messages.at(-1).content.error).toContain('Python');
  expect(talk.slice(1)).toEqual([
    'lead REQUEST a',
    'a INFORM lead',
    'lead REQUEST b',
    'b INFORM lead',
    'lead INFORM user',
  ]);
  expect(messages.at(-1).content.result).toEqual([null, 'Seen CBA']);
});

test('a coder writes a module and its test, sees it fail and mends it, each step approved', async () => {
  const steps = [
    call('write_file', { path: 'add.mjs', content: 'export const add = (a, b) => a - b;\n' }),
    call('write_file', {
      path: 'add.test.mjs',
      content: `import { add } from './add.mjs'; if (add(2, 3) !== 5) throw new Error('wrong');\n`,
    }),
    call('run_test'),
    call('edit_file', { path: 'add.mjs', old_text: 'a - b', new_text: 'a + b' }),
    call('run_test'),
  ];
  const { api, start, finish, approvals } = await startTeam(
    { agents: [{ id: 'coder', skills: ['write_file', 'edit_file', 'run_test'] }] },
    ({ results }) =>
      results.length < steps.length
        ? [steps[results.length]]
        : [2, 4].map((at) => JSON.parse(results[at]).passed).join(),
  );
  const run = await start();
  // "Allow always" spares the second write and the second run of the tests a question.
  for (const shown of [
    '+export const add',
    'node --test add.test.mjs',
    '+export const add = (a, b) => a + b;',
  ]) {
    const [{ approval_id, preview }] = await approvals(1);
    expect(preview.body).toContain(shown);
    await api.call('approval.respond', { approval_id, decision: 'allow-always' });
  }
  expect((await finish(run)).messages.at(-1).content.result).toBe('false,true');
});
