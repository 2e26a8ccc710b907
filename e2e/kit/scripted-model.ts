// A model server on loopback that speaks Ollama's API. It picks each reply from the request alone, so a script
// survives a restart of the code under test, and the same script serves both tool modes.
import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { listen } from './servers/loopback';

export interface ToolCall {
  name: string;
  arguments: unknown;
}

export interface ModelCall {
  /** The id of the calling agent; empty for a skill's own call. */
  agent: string;
  /** The message that set the task. */
  task: string;
  /** The results of this task's tool calls so far. */
  results: string[];
  /** The names of the tools on offer, in native mode. */
  tools: string[];
  /** Every message's text, joined. */
  prompt: string;
  body: any;
  /** Aborted once the connection has closed. */
  signal: AbortSignal;
}

/** Text, text in pieces, tool calls, or a function that writes the HTTP response itself. */
export type Reply = string | AsyncIterable<string> | ToolCall[] | ((response: ServerResponse) => void);
export type Script = (call: ModelCall) => Reply | undefined | Promise<Reply | undefined>;

export const call = (name: string, args: unknown = {}): ToolCall => ({ name, arguments: args });
export const ask = (agent: string, task: string, more = {}): ToolCall =>
  call('send_collaboration_request', { target_agent_id: agent, task, ...more });

/** Resolves when the caller hangs up: for a model that never answers. */
export const hang = async ({ signal }: ModelCall): Promise<string> => {
  if (!signal.aborted) await once(signal, 'abort');
  return '';
};

/** A model call that fails, and is not worth trying again. */
export const broken = (response: ServerResponse) =>
  response.writeHead(400, { 'content-type': 'application/json' }).end('{"error":"boom"}');

/** Makes the calls, and then answers with the last result. */
export const callThenAnswer = ({ results }: ModelCall, ...calls: ToolCall[]) => results.at(-1) ?? calls;

/** A lead that makes these calls, a round at a time, and answers with their results as JSON. */
export const calling =
  (...rounds: ToolCall[][]): Script =>
  ({ results }) => {
    let made = 0;
    return (
      rounds.find((round) => (made += round.length) > results.length) ?? `[${results.map(asJson).join()}]`
    );
  };

const asJson = (result: string) => (result.startsWith('{') ? result : JSON.stringify({ response: result }));

export function gate() {
  let open!: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, opened };
}

export interface ModelOptions {
  /** Capabilities by model name. */
  models?: Record<string, string[]>;
  embed?: (text: string) => number[];
  /** Answers a closed question of constrained mode, where the usual answer will not do. */
  choose?: (call: ModelCall) => string | undefined;
  /** The size that the server states for its models. */
  parameters?: number;
  port?: number;
}

const CONSTRAINED_RESULT = /^Result of [^\n]*:\n/;

function describe(body: any, signal: AbortSignal): ModelCall {
  const messages: any[] = body.messages;
  const isResult = (m: any) => m.role === 'tool' || (m.role === 'user' && CONSTRAINED_RESULT.test(m.content));
  const isTask = (m: any) => m.role === 'user' && !isResult(m) && !m.content.startsWith('[');
  return {
    agent: /^You are .*?\(id: (.+?)\)/.exec(messages[0].content)?.[1] ?? '',
    task: messages.findLast(isTask)?.content ?? '',
    results: messages.filter(isResult).map((m) => m.content.replace(CONSTRAINED_RESULT, '')),
    tools: (body.tools ?? []).map((tool: any) => tool.function.name),
    prompt: messages.map((m) => m.content).join('\n'),
    body,
    signal,
  };
}

/** The steps that a schema of constrained mode allows, if it is one for steps. */
export function stepsIn(format: any): { teammates: string[]; tools: string[]; mayEnd: boolean } | undefined {
  const lists: any[] | undefined = (format?.anyOf?.at(-1) ?? format)?.properties?.steps?.anyOf;
  const names = (key: string) => lists!.flatMap(({ items }) => items.properties[key]?.enum ?? []);
  return (
    lists && {
      teammates: names('by'),
      tools: names('name'),
      mayEnd: !!format.anyOf,
    }
  );
}

/** A teammate who is in the schema is asked by name, as a model would have to. Text stands for no more steps. */
function asSteps(reply: Reply, format: any): string {
  const steps = (Array.isArray(reply) ? reply : []).map((one) => {
    const { target_agent_id: by, task } = Object(one.arguments);
    const direct = one.name === 'send_collaboration_request' && stepsIn(format)!.teammates.includes(by);
    return direct ? { task, needs: 'work', by } : one;
  });
  if (!format.anyOf) return JSON.stringify({ steps });
  return JSON.stringify(
    steps.length > 0 ? { asked: 'it', stated: false, steps } : { asked: 'it', stated: true },
  );
}

const asksForHandoff = (body: any) => body.messages.at(-1).content.startsWith('[In whose field');

/** The closed questions of constrained mode, which a script need not know of, with the usual answer to each. */
function usualChoice({ format, messages }: any): string | undefined {
  const options: string[] = format?.properties?.choice?.enum ?? [];
  if (options.includes('lookup')) return 'task';
  if (options.join().endsWith('reply,tools')) return 'tools';
  if (messages.at(-1).content.startsWith('[Which tool fits')) return options[0];
  return options.toSorted().join() === 'no,yes' ? 'no' : options.find((option) => option === 'none');
}

async function stream(response: ServerResponse, modelCall: ModelCall, scripted: Reply) {
  const { model, format } = modelCall.body;
  const line = (message: object, more: object = { done: false }) =>
    response.write(
      `${JSON.stringify({ model, message: { role: 'assistant', content: '', ...message }, ...more })}\n`,
    );
  const target = Array.isArray(scripted) ? Object(scripted[0]?.arguments).target_agent_id : 'none';
  const handoff =
    asksForHandoff(modelCall.body) && typeof scripted !== 'function' && JSON.stringify({ choice: target });
  const reply = handoff || (stepsIn(format) ? asSteps(scripted, format) : scripted);
  response.writeHead(200, { 'content-type': 'application/x-ndjson' });
  if (Array.isArray(reply)) line({ tool_calls: reply.map((one) => ({ function: one })) });
  else if (typeof reply === 'string')
    for (const content of reply.match(/[^]{1,40}/gu) ?? []) line({ content });
  else for await (const content of reply as AsyncIterable<string>) line({ content });
  const tokens = Math.ceil(modelCall.prompt.length / 4);
  line({}, { done: true, done_reason: 'stop', prompt_eval_count: tokens, eval_count: 10 });
  response.end();
}

export async function startModel(script: Script, options: ModelOptions = {}) {
  const models = options.models ?? { scripted: ['completion', 'tools'], 'scripted-plain': ['completion'] };
  const calls: ModelCall[] = [];
  /** Those calls, and the closed questions too. */
  const requests: ModelCall[] = [];
  /** Calls that the script had no reply for, or threw on. `close` fails if there are any. */
  const unplanned: string[] = [];

  const server = await listen(async (request, response) => {
    const send = (status: number, value: object) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
    if (request.url === '/api/tags') {
      return send(200, { models: Object.keys(models).map((name) => ({ name, model: name, size: 1e9 })) });
    }
    const body: any = await json(request).catch(() => ({}));
    const capabilities = models[body.model];
    if (!capabilities) return send(404, { error: `model '${body.model}' not found` });
    if (request.url === '/api/show')
      return send(200, { capabilities, model_info: { 'general.parameter_count': options.parameters } });
    if (request.url === '/api/embed')
      return send(200, { embeddings: [body.input].flat().map(options.embed!) });
    if (body.tools?.length && !capabilities.includes('tools')) {
      return send(400, { error: `${body.model} does not support tools` });
    }
    const closed = new AbortController();
    response.on('close', () => closed.abort());
    const modelCall = describe(body, closed.signal);
    requests.push(modelCall);
    const usual = !asksForHandoff(body) && usualChoice(body);
    if (usual) {
      const choice = options.choose?.(modelCall) ?? usual;
      return stream(response, modelCall, JSON.stringify({ choice }));
    }
    calls.push(modelCall);
    try {
      const reply = await script(modelCall);
      if (reply === undefined) throw new Error('the script has no reply');
      if (typeof reply === 'function') reply(response);
      else if (!closed.signal.aborted) await stream(response, modelCall, reply);
    } catch (error) {
      unplanned.push(`${modelCall.agent}, on "${modelCall.task}": ${error}`);
      response.destroy();
    }
  }, options.port);

  return {
    url: server.url,
    port: server.port,
    calls,
    requests,
    async close() {
      await server.close();
      if (unplanned.length > 0) throw new Error(`Unplanned model calls:\n${unplanned.join('\n')}`);
    },
  };
}

export type ScriptedModel = Awaited<ReturnType<typeof startModel>>;
