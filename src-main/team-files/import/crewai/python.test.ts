import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { ProblemError } from '../../../domain/problem';
import { importTeams } from '..';

const PEOPLE = ['finder', 'checker', 'writer'];
const YAML = {
  'p/config/agents.yaml': stringify(Object.fromEntries(PEOPLE.map((id) => [id, { role: `The ${id}` }]))),
  'p/config/tasks.yaml': stringify(
    Object.fromEntries(PEOPLE.map((id) => [`${id}_job`, { description: `Do ${id}.`, agent: id }])),
  ),
};

async function imported(files: Record<string, string>) {
  const given = Object.entries(files).map(([path, text]) => ({
    path,
    base64: Buffer.from(text).toString('base64'),
  }));
  return (await importTeams({ files: given })).map(({ team, notes }) => {
    const stages = [team.lead];
    for (const { from, to, kind } of team.edges)
      if (kind === 'next' && from === stages.at(-1)) stages.push(to);
    const tasksOf = (id: string) =>
      team.agents.find((one) => one.id === id)!.instructions?.match(/(?<=Task ")\w+/g);
    return { team, notes: notes.join('\n'), order: stages.map((id) => `${id}:${tasksOf(id)}`).join(' ') };
  });
}
const crew = async (code: string, more = {}) => (await imported({ ...YAML, 'p/crew.py': code, ...more }))[0]!;

test.each([
  [
    'variables of any name',
    `import crewai as c, yaml
with open(HERE / "config" / "agents.yaml") as f: x = yaml.safe_load(f)
y = yaml.safe_load(Path("config/tasks.yml").read_text())
w, f = c.Agent(config=x['writer']), c.Agent(**x["Finder"])
a = c.Task(config=y["finder_job"], agent=f)
b = c.Task(config=y["writer_job"], agent=w)
c.Crew(agents=[f, w], tasks=[b, a])`,
  ],
  [
    'loops, and a list that grows',
    `from crewai import Agent, Task as Job, Crew
import yaml
read = {}
for kind, path in {'a': 'config/agents.yaml', 't': 'config/tasks.yaml'}.items():
    read[kind] = yaml.safe_load(open(path, 'r'))
people = {key: Agent(config=entry) for key, entry in read['a'].items() if key != 'checker'}
jobs = []
for key in ('finder', 'writer'):
    jobs.insert(0, Job(config=read['t'][f"{key}_job"], agent=people[key]))
Crew(agents=list(people.values()), tasks=jobs)`,
  ],
  [
    'decorated methods, which the YAML names',
    `@CrewBase
class P:
    agents: list[Agent]
    @agent
    def finder(self): return Agent(config=self.agents_config["finder"])
    @agent
    def writer(self): return Agent(config=self.agents_config["writer"])
    @task
    def one(self): return Task(config=self.tasks_config["writer_job"])
    # @task
    def idle(self): return None
    @task
    def two(self): return Task(config=self.tasks_config["finder_job"])
    @crew
    def crew(self): return Crew(agents=self.agents, tasks=self.tasks)`.replaceAll('\n', '\r\n'),
  ],
  [
    'slices and removals',
    `jobs = [Task(config=T["%s job".replace(" ", "_") % key], agent=Agent(config=A[key])) for key in ("finder", "writer")]
jobs = ([None] + jobs + [1, 2])[1:]
jobs.pop(); jobs.remove(1); jobs.reverse()
Crew(tasks=jobs)`,
  ],
  [
    'a function that nothing calls',
    `def job(key, who, **rest): return Task(config=T[key], agent=Agent(config=A[who]), **rest)
def build(tasks): return Crew(tasks=tasks)
def main():
    return build([job("writer_job", "writer")] + [job(who="finder", key="finder_job")]).kickoff()`,
  ],
])('a crew does the tasks that it lists, in that order: %s', async (_, code) => {
  const found = await imported({ ...YAML, 'p/crew.py': code });
  expect(found.map(({ order }) => order)).toEqual(['writer:writer_job finder:finder_job']);
  expect(found[0]!.notes).toMatch(/checker_job.*: No crew lists it/);
  expect(found[0]!.notes).not.toMatch(/condition|Only a run/);
});

test('a crew in Python alone, over several files, keeps its texts and its inputs', async () => {
  const [{ team, order, notes }] = await imported({
    'trip/people.py': `from crewai import Agent
class Guide(Agent):
    def __init__(self, city):
        super().__init__(role="Guide for " + city, goal='Caf\\xe9s ' "only", backstory=r"a\\n")`,
    'trip/main.py': `from textwrap import dedent
from .people import Guide
from crewai import Crew, Task
days = input()
plan = Task(agent=Guide("Delft"), expected_output="{n} lines".format(n=3), description=dedent(f"""
    Plan {days} days
      of {{theme}}."""))
Crew(tasks=[plan]).kickoff(inputs={"theme": "art"})`,
  });
  expect(order).toBe('Guide:plan');
  expect(team.agents[0]).toMatchObject({ name: 'Guide for Delft', description: 'Cafés only' });
  expect(team.agents[0].instructions).toMatch(
    /^a\\n.*Plan \{days\} days\n {2}of \{theme\}\.\nExpected output: 3 lines/s,
  );
  expect(team.inputs).toEqual({ days: {}, theme: { default: 'art' } });
  expect(notes).toBe('{days}: The Python works it out as it runs, so it becomes an input.');
});

const MEMBERS = PEOPLE.map(
  (id) => `${id} = Agent(config=A["${id}"], llm=llm)\n${id}_job = Task(config=T["${id}_job"])\n`,
).join('');
const ALL = 'agents=[finder, checker, writer]';

test('each crew of a project is a team, and one that is made twice is one', async () => {
  const found = await imported({
    ...YAML,
    'p/crew.py': `${MEMBERS}
def make(tasks): return Crew(${ALL}, tasks=tasks)
research = make([finder_job, checker_job])
writing = make([writer_job])
make([writer_job])
class Book(Flow[State]): pass`,
  });
  expect(found.map(({ team, order }) => `${team.name} ${order}`)).toEqual([
    'Research finder:finder_job checker:checker_job',
    'Writing writer:writer_job',
  ]);
  expect(found[0]!.notes).toContain('The Flow Book is left out');
  expect(found[0]!.notes).not.toContain('No crew lists');
});

test.each([
  ['LLM("ollama/a:1", temperature=0)', { provider: 'ollama', name: 'a:1', temperature: 0 }],
  ['ChatOllama(model="a")', { provider: 'ollama', name: 'a' }],
  ['os.getenv("MODEL", "ollama/a")', { provider: 'ollama', name: 'a' }],
  [
    'ChatOpenAI(model_name="a", openai_api_base="http://localhost:1/v1", openai_api_key=os.environ["K"])',
    { provider: 'openai', name: 'a', base_url: 'http://localhost:1/v1', api_key: '${env:K}' },
  ],
  [
    'ChatAnthropic(model="claude-x", api_key=os.getenv("K"))',
    { provider: 'anthropic', name: 'claude-x', api_key: '${env:K}' },
  ],
  ['LLM(model="gpt-4o", api_key="hunter22")', undefined],
])('the model %s becomes %j', async (llm, model) => {
  const { team } = await crew(`llm = ${llm}\n${MEMBERS}Crew(${ALL}, tasks=[finder_job])`);
  expect(team.model).toEqual(model);
});

test.each([
  [
    'writer_job.agent = checker\nwriter_job.context = []',
    /writer_job: It also sees the result of the task before it/,
  ],
  ['if args.short: jobs = [finder_job]', /The crew: Only a run would settle what p\/crew.py, line 8 does/],
  ['for one in more(): jobs.append(finder_job)', /The crew: Only a run would settle/],
  ['jobs.sort(key=urgency)', /The crew: Only a run would settle/],
  ['jobs += more()', /Only a run would tell what more adds to the crew's tasks/],
  ['jobs = [Task(config=T["gone"])]', /asks for gone, which tasks.yaml lacks/],
  ['writer_job.callback = print', /writer_job: The setting "callback \(in Python\)" is left out/],
  ['x = = 1', /p\/crew.py, line 8 could not be read/],
])('what cannot be carried over is listed: %s', async (line, note) => {
  const { notes } = await crew(
    `${MEMBERS}jobs = [finder_job, checker_job, writer_job]\n${line}\nCrew(${ALL}, tasks=jobs)`,
  );
  expect(notes).toMatch(note);
});

test.each([
  ['[]', ['finder>checker', 'checker>writer, order only']],
  ['[finder_job]', ['finder>checker', 'checker>writer, order only', 'finder>writer']],
  ['[checker_job]', ['finder>checker', 'checker>writer']],
])('a context of %s gets those results and no other', async (context, edges) => {
  const { team, notes } = await crew(
    `${MEMBERS}writer_job.context = ${context}\nCrew(${ALL}, tasks=[finder_job, checker_job, writer_job])`,
  );
  const drawn = team.edges.map(
    ({ from, to, order_only }) => `${from}>${to}${order_only ? ', order only' : ''}`,
  );
  expect(drawn).toEqual(edges);
  expect(notes).not.toContain('also sees');
});

test('a manager is told each task’s context', async () => {
  const { team } = await crew(
    `${MEMBERS}writer_job.context = [finder_job]
Crew(agents=[finder, writer], tasks=[finder_job, writer_job], manager_agent=checker, process=Process.hierarchical)`,
  );
  expect(team.lead).toBe('checker');
  expect(team.agents[0]!.instructions).toContain('Pass on only the results of "finder_job"');
});

test('any Python gives teams or a named fault', async () => {
  const pieces =
    `a|b|Crew(|Agent(role=a)|Task(description=b, agent=a)|tasks=|agents=|[|]|(|)|{|}|,|:|=|+=|+|*|**|.|"x"|f"{a}"|1|None|\n|\n  |` +
    'def a(b):|class b(a):|return |for a in |if |else|import |from |with | as |self|super()|.append(|.format(|@CrewBase\n|lambda ';
  const property = fc.asyncProperty(
    fc.array(fc.constantFrom(...pieces.split('|')), { maxLength: 40, size: 'max' }),
    (some) =>
      crew(`import crewai\n${some.join('')}`).then(
        () => true,
        (error) => error instanceof ProblemError || Promise.reject(error),
      ),
  );
  await fc.assert(property, { seed: 17, numRuns: 100 });
});
