import { expect, onTestFinished, test, vi } from 'vitest';
import { HAS_PYTHON } from '../../../e2e/kit/processes';
import { replyWith, skillDriver } from '../../../e2e/kit/skill-driver';
import { fail } from '../../domain/problem';

const skill = (name, parameters, body, head = '') => `${head}
from hermes_agent.skills import Skill
from hermes_agent.collaboration import HIACPMessage, Performative

class Example(Skill):
    name = "${name}"
    description = "For a test."

    def __init__(self, agent):
        super().__init__(agent)
        self.calls = 0

    async def execute(self${parameters}):
        ${body.trim().replaceAll(/\n\s*/g, '\n        ')}
`;

/** On a machine without Python, each test checks instead that its skills are faults that say so. */
function pythonTest(title, files, check) {
  test(title, async () => {
    const bench = skillDriver(files);
    if (HAS_PYTHON) return check(bench);
    expect((await bench.list()).faults[0].problem.message).toMatch(/Python/);
  });
}

test('a missing Python is named', async () => {
  const { run, at } = skillDriver({ 'skills/a.py': skill('a', '', 'return 1') });
  vi.stubEnv('MUSTER_PYTHON', at('no-python'));
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(run('a')).rejects.toMatchObject({
    problem: { code: 'skill_load_failed', message: expect.stringContaining('Python was not found') },
  });
});

for (const future of ['', 'from __future__ import annotations']) {
  pythonTest(
    `annotations become the schema ${future && 'when postponed'}`,
    {
      'skills/file_name.py': skill(
        'typed',
        `, text: Annotated[str, "Some text"], tags: List[str], maybe: Optional[int], loose, table: dict[str, float] = {},
        mode: Literal["a", "b"] = "a", late: "list[bool] | None" = None, color: Color = Color.RED, unknown: "Absent" = None, *, flag: bool = False`,
        'return [text, maybe, color.name, flag]',
        `${future}\nfrom typing import *\nimport enum\nclass Color(enum.Enum):\n  RED = "red"\n  BLUE = "blue"`,
      ),
    },
    async ({ list, run, preview }) => {
      const [typed] = (await list(['typed'])).skills;
      expect(typed).toMatchObject({ source: 'python', effect: 'write' });
      expect(typed.parameters).toEqual({
        type: 'object',
        required: ['text', 'tags', 'loose'],
        properties: {
          text: { type: 'string', description: 'Some text' },
          tags: { type: 'array', items: { type: 'string' } },
          maybe: { type: 'integer' },
          loose: {},
          table: { type: 'object', additionalProperties: { type: 'number' }, default: {} },
          mode: { type: 'string', enum: ['a', 'b'], default: 'a' },
          late: { type: 'array', items: { type: 'boolean' } },
          color: { type: 'string', enum: ['red', 'blue'], default: 'red' },
          unknown: {},
          flag: { type: 'boolean', default: false },
        },
      });
      expect(await preview('typed')).toBeUndefined();
      expect(await run('typed', { text: 'é😀', tags: [], loose: 1, color: 'blue', extra: 1 })).toEqual([
        'é😀',
        null,
        'BLUE',
        false,
      ]);
    },
  );
}

pythonTest(
  'printing and reading cannot disturb the host, and a skill keeps its state',
  {
    'skills/noisy.py': skill(
      'noisy',
      '',
      `print('{"type": "done", "value": 0, "imports": []}')
      os.write(1, b"raw\\n")
      subprocess.run([sys.executable, "-c", "import sys; print('child', repr(sys.stdin.read()))"])
      self.agent.logger.warning("%d calls", self.calls)
      print("no line end", end="")
      self.calls += 1
      return [self.calls, os.environ.get("API_KEY")]`,
      'import os, subprocess, sys\nprint("at import")',
    ),
  },
  async ({ run, log, setup }) => {
    setup.settings = { noisy: { API_KEY: 'set' } };
    expect([await run('noisy'), await run('noisy')]).toEqual([
      [1, 'set'],
      [2, 'set'],
    ]);
    for (const text of ['at import', 'raw', "child ''", 'warn [noisy.py] 1 calls'])
      await expect.poll(() => log.join()).toContain(text);
    await expect.poll(() => log.filter((line) => line.endsWith('] no line end'))).toHaveLength(2);
  },
);

pythonTest(
  'a skill talks to its team in the Hermes style',
  {
    'skills/lead.py': skill(
      'lead',
      '',
      `team = self.agent.collaborate
      found = [await team.discover_agent_by_skill(name) for name in ("add", "ad")]
      message = HIACPMessage(receiver_id=found[0], performative=Performative.REQUEST, content={"skill": "add"}, sender_id="forged", conversation_id="mine", in_reply_to="x", priority=1)
      reply, silence = await team.send_and_wait(message, timeout=2.5), await team.send_and_wait(message)
      await team.write_note("k", await self.agent.llm.invoke("hi"))
      return [found, reply.performative is Performative.INFORM, reply.content, reply.in_reply_to == message.message_id, silence, await team.send(message)]`,
    ),
  },
  async ({ run }) => {
    const team = {
      discover: async () => [{ agent_id: 'worker', capabilities: [{ name: 'add' }] }],
      sendAndWait: vi
        .fn()
        .mockResolvedValueOnce(replyWith('INFORM', { result: 3 }))
        .mockResolvedValueOnce(null),
      send: async () => 'sent',
      model: async (prompt) => `${prompt}!`,
      writeNote: vi.fn(async () => {}),
    };
    expect(await run('lead', {}, { team })).toEqual([
      ['worker', null],
      true,
      { result: 3 },
      true,
      null,
      'sent',
    ]);
    expect(team.sendAndWait).toHaveBeenCalledWith(
      { receiver_id: 'worker', performative: 'REQUEST', content: { skill: 'add' } },
      2.5,
    );
    expect(team.writeNote).toHaveBeenCalledWith('k', 'hi!');
    const discover = async () => fail('limit_reached', 'Too many.');
    await expect(run('lead', {}, { team: { discover } })).rejects.toMatchObject({
      problem: { code: 'limit_reached', message: 'Too many.' },
    });
  },
);

pythonTest(
  'failures are named, and harm only their own call',
  {
    'skills/needy.py': 'import not_installed_anywhere',
    'skills/broken.py': 'def (',
    'skills/moody.py': skill('moody', ', code: str', 'return eval(code)', 'import os, sys, time'),
  },
  async ({ run, list }) => {
    expect((await list()).faults.map(({ problem }) => problem.message)).toEqual([
      expect.stringMatching(/broken\.py.*SyntaxError.*line 1/),
      expect.stringMatching(/needy\.py.*not_installed_anywhere/),
    ]);
    const failures = {
      '1/0': 'ZeroDivisionError',
      'sys.exit(2)': 'SystemExit',
      'os._exit(4)': 'code 4',
      'object()': 'not JSON',
      '"x" * 2_000_000': 'more than 1000000',
    };
    for (const [code, cause] of Object.entries(failures))
      await expect(run('moody', { code })).rejects.toThrow(cause);
    await expect(
      run('moody', { code: 'time.sleep(600)' }, { signal: AbortSignal.timeout(300) }),
    ).rejects.toMatchObject({ problem: { code: 'timeout' } });
    expect(await run('moody', { code: '{1}' })).toEqual([1]);
  },
);

pythonTest(
  'siblings can be imported in each usual way, and edits to them take effect',
  {
    'skills/__init__.py': '',
    'skills/words.py': 'WORD = "one"',
    'skills/json.py': `\uFEFF${skill('uses', '', 'return json.dumps([a, b, words.WORD])', 'import json, words\nfrom .words import WORD as a\nfrom skills.words import WORD as b').replaceAll('\n', '\r\n')}`,
  },
  async ({ run, write, list }) => {
    expect((await list()).faults).toEqual([]);
    expect(await run('uses')).toBe('["one", "one", "one"]');
    write('skills/words.py', 'WORD = "two"');
    expect(await run('uses')).toBe('["two", "two", "two"]');
  },
);
