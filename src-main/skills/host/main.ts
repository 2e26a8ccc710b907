// The process that TypeScript and JavaScript skills run in. It knows nothing of the bus: all goes through the runner.
import { AsyncLocalStorage } from 'node:async_hooks';
import { inspect } from 'node:util';
import type { Problem } from '../../protocol/problem';
import type { Skill } from '../api';
import type { CallMessage, ToHost } from '../hosted/host-messages';
import { log, problems, requests, send } from './channel';
import { createContext } from './context';
import { importedFiles, loadModule } from './load';

interface Job {
  controller: AbortController;
  fail(error: unknown): void;
}

const jobs = new AsyncLocalStorage<Job>();
let current: Job | undefined;
let skills: Skill<unknown>[] = [];
let maxChars = Infinity;
let builtIn = false;

async function load(path: string | undefined, cache: string): Promise<unknown> {
  builtIn = path === undefined;
  skills = path === undefined ? (await import('../../../skills')).BUILT_IN : await loadModule(path, cache);
  return skills.map(({ name, description, parameters, effect, sendsTo, settings }) => ({
    name,
    description,
    parameters,
    effect,
    sends_to: sendsTo,
    settings,
  }));
}

async function call(message: CallMessage, job: Job): Promise<unknown> {
  const skill = skills.find(({ name }) => name === message.name);
  if (!skill) throw new Error(`The file no longer holds a skill named ${message.name}.`);
  process.chdir(message.workspace);
  const context = createContext(message, job.controller.signal, () => current !== job);
  const value = await skill[message.type]?.(message.arguments, context);
  if (message.type === 'execute' && sizeOf(value) > maxChars) {
    const text = `The result of ${skill.name} has more than ${maxChars} characters.`;
    const error = new Error(text);
    problems.set(error, { code: 'too_large', message: text, retryable: false });
    throw error;
  }
  return value;
}

function sizeOf(value: unknown): number {
  try {
    return (typeof value === 'string' ? value : (JSON.stringify(value) ?? '')).length;
  } catch (cause) {
    throw new Error(`The result is not JSON: ${problemOf(cause).message}`, { cause });
  }
}

function problemOf(error: unknown): Problem {
  const text =
    error instanceof Error ? error.message || error.name : typeof error === 'string' ? error : inspect(error);
  return (
    problems.get(Object(error)) ?? { code: 'skill_failed', message: text.slice(0, 10_000), retryable: false }
  );
}

function hasTimers(): boolean {
  return process.getActiveResourcesInfo().includes('Timeout');
}

function begin(work: (job: Job) => Promise<unknown>): void {
  const job: Job = {
    controller: new AbortController(),
    fail(error) {
      const expected = job.controller.signal.aborted || problems.has(Object(error)) || builtIn;
      if (!expected) log(inspect(error), 'error');
      if (current !== job) return;
      current = undefined;
      send({ type: 'failed', problem: problemOf(error), lingering: hasTimers() });
    },
  };
  current = job;
  jobs
    .run(job, () => work(job))
    .then((value) => {
      if (current !== job) return;
      send({ type: 'done', value, imports: importedFiles(), lingering: hasTimers() });
      current = undefined;
    })
    .catch(job.fail);
}

// Node would queue without end what a loop prints faster than the runner reads. This makes the loop wait.
for (const stream of [process.stdout, process.stderr]) Reflect.get(stream, '_handle')?.setBlocking?.(true);

// An error in a callback fails the call that set it up, and no later one.
process.on('uncaughtException', (error) => (jobs.getStore() ?? current)?.fail(error));

process.on('message', (message: ToHost) => {
  switch (message.type) {
    case 'load':
      maxChars = message.max_chars;
      return begin(() => load(message.path, message.cache));
    case 'preview':
    case 'execute':
      return begin((job) => call(message, job));
    case 'answer':
      return requests.settle(message.id, message.result);
    case 'abort':
      return current?.controller.abort();
  }
});
