// A run as spans, by OpenTelemetry's conventions for generative AI.
import { asText, isRequest, isSuccess, problemOf, textOf } from '../../domain/messages';
import { callsIn, message } from '../../domain/parts';
import { PromptLog } from '../../domain/run/prompt-log';
import type { RunState } from '../../domain/run/run-state';
import { outerStepOf } from '../../domain/run/step-ids';
import type { Task } from '../../domain/run/task';
import { mergeModel } from '../../domain/team/model-layers';
import type { ModelInput, Step, ToolInput } from '../../protocol/events/step';
import { type Message, USER } from '../../protocol/hiacp';
import { type ChatMessage, DEFAULT_PROVIDER, type ModelReply, type Part } from '../../protocol/team/model';
import type { ModelSettings } from '../../protocol/team/team';
import { type Attributes, type Span, type SpanEvent, encodeAttributes, encodeSpan } from './otlp-wire';
import { type Source, entriesOf, fold, nameIn } from './source';

type Own = Pick<Span, 'name' | 'client' | 'attributes'>;

function partOf(part: Part): object {
  switch (part.type) {
    case 'text':
      return { type: 'text', content: part.text };
    case 'thinking':
      return { type: 'reasoning', content: part.text };
    case 'image':
      return { type: 'blob', modality: 'image', mime_type: part.media_type, content: part.data };
    case 'call':
      return { type: 'tool_call', id: part.id, name: part.name, arguments: part.arguments };
    case 'result':
      return { type: 'tool_call_response', id: part.call_id, response: part.text };
  }
}

const messageOf = ({ role, parts }: ChatMessage): object => ({ role, parts: parts.map(partOf) });

function finishOf({ cut_short, parts }: ModelReply): string {
  return cut_short ? 'length' : callsIn(parts).length > 0 ? 'tool_call' : 'stop';
}

function outputOf(said: string | Part[], finish_reason: string): string {
  const parts: Part[] = typeof said === 'string' ? [{ type: 'text', text: said }] : said;
  return JSON.stringify([{ ...messageOf({ role: 'assistant', parts }), finish_reason }]);
}

/** Known only where the settings, or a pool's choice, spell it out. */
function serverOf(address = ''): Attributes {
  const url = address.includes('://') ? address : `http://${address}`;
  if (address.includes('${') || !URL.canParse(url)) return {};
  const { hostname, port, protocol } = new URL(url);
  const usual = url === address ? (protocol === 'https:' ? 443 : 80) : undefined;
  return { 'server.address': hostname, 'server.port': Number(port) || usual };
}

function chat(input: ModelInput, { outcome }: Step, model: ModelSettings, log: PromptLog | undefined): Own {
  const reply = outcome?.kind === 'reply' ? outcome.reply : undefined;
  const prompt = log?.read(input);
  const tools = prompt?.tools?.map((tool) => ({ type: 'function', ...tool }));
  const attributes = {
    'gen_ai.operation.name': 'chat',
    'gen_ai.provider.name': model.provider ?? DEFAULT_PROVIDER,
    'gen_ai.request.model': input.model,
    'gen_ai.request.stream': true,
    'gen_ai.request.temperature': { double: model.temperature },
    'gen_ai.request.max_tokens': model.max_reply_tokens,
    'gen_ai.request.seed': model.seed,
    'gen_ai.output.type': input.mode === 'constrained' ? 'json' : 'text',
    'gen_ai.response.finish_reasons': reply && [finishOf(reply)],
    'gen_ai.usage.input_tokens': reply?.input_tokens,
    'gen_ai.usage.output_tokens': reply?.output_tokens,
    'gen_ai.input.messages': prompt && JSON.stringify(prompt.messages.map(messageOf)),
    'gen_ai.output.messages': prompt && reply && outputOf(reply.parts, finishOf(reply)),
    'gen_ai.tool.definitions': tools && JSON.stringify(tools),
    ...serverOf(input.server ?? model.base_url),
    'muster.cost_usd': { double: reply?.cost },
    'muster.shortened': input.shortened,
  };
  return { name: `chat ${input.model}`, client: true, attributes };
}

function tool(input: ToolInput, { id, outcome }: Step, content: boolean): Own {
  const attributes = {
    'gen_ai.operation.name': 'execute_tool',
    'gen_ai.tool.name': input.name,
    'gen_ai.tool.call.id': id,
    'gen_ai.tool.type': 'function',
    'gen_ai.tool.call.arguments': content ? asText(input.arguments) : undefined,
    'gen_ai.tool.call.result': content && outcome?.kind === 'result' ? asText(outcome.result) : undefined,
  };
  return { name: `execute_tool ${input.name}`, attributes };
}

function invocation(state: RunState, task: Task, model: ModelSettings, content: boolean): Own {
  const { agentId, request, reply, via } = task;
  const own = {
    'muster.sender_id': request.sender_id,
    'muster.performative': request.performative,
    'muster.via': via,
  };
  if (agentId === USER) return { name: 'ask user', attributes: own };
  const agent = state.agents.get(agentId);
  const said = (message?: Message): string | undefined => (content && message ? textOf(message) : undefined);
  const [asked, answered] = [said(request), said(reply)];
  const attributes = {
    'gen_ai.operation.name': 'invoke_agent',
    'gen_ai.provider.name': agent?.coordinator ? 'muster' : (model.provider ?? DEFAULT_PROVIDER),
    'gen_ai.agent.id': agentId,
    'gen_ai.agent.name': nameIn(state, agentId),
    'gen_ai.agent.description': agent?.description,
    'gen_ai.input.messages': asked && JSON.stringify([messageOf(message('user', asked))]),
    'gen_ai.output.messages': answered && outputOf(answered, reply && isSuccess(reply) ? 'stop' : 'error'),
    ...own,
  };
  return { name: `invoke_agent ${nameIn(state, agentId)}`, attributes };
}

/** The span of this step, or else of the step that it is inside, or else of its task. */
function keyWithin(task: Task, stepId: string | undefined): string[] {
  if (stepId === undefined) return [task.id];
  return task.steps.get(stepId)?.input ? [task.id, stepId] : keyWithin(task, outerStepOf(stepId));
}

/** What is no span of its own, by the task that it happened in. The run's own are under `undefined`. */
function spanEvents(source: Source, state: RunState): Map<Task | undefined, SpanEvent[]> {
  const byTask = new Map<Task | undefined, SpanEvent[]>();
  for (const { event, task, step, from, to, act, summary, intervention } of entriesOf(source, state)) {
    const isSpan =
      step || (event.type === 'message' && (isRequest(event.message) || event.message.in_reply_to));
    if (isSpan && !intervention) continue;
    const attributes = {
      'muster.act': act,
      'muster.from': from,
      'muster.to': to,
      'muster.by_hand': event.type === 'message' ? event.by_hand : undefined,
      'muster.summary': source.content ? summary : undefined,
    };
    const happened = { name: `muster.${event.type}`, at: event.at, attributes };
    if (!byTask.get(task)?.push(happened)) byTask.set(task, [happened]);
  }
  return byTask;
}

function* spansOf(source: Source): Iterable<Span> {
  const { run, content } = source;
  const { state, reusedUpTo } = fold(source);
  const { team, default_model, chat_id, fork } = state.start;
  const events = spanEvents(source, state);
  const end = run.ended_at ?? Date.now();
  const span = (own: Own, { seq, startedAt, endedAt }: Task | Step): Omit<Span, 'key'> => ({
    ...own,
    start: startedAt,
    end: endedAt ?? end,
    attributes: {
      ...own.attributes,
      'gen_ai.conversation.id': chat_id,
      'muster.reused': seq <= reusedUpTo || undefined,
      'muster.unfinished': endedAt === undefined || undefined,
    },
  });

  yield {
    key: [],
    name: `invoke_workflow ${team.name}`,
    start: state.start.at,
    end,
    attributes: {
      'gen_ai.operation.name': 'invoke_workflow',
      'gen_ai.workflow.name': team.name,
      'gen_ai.conversation.id': chat_id,
      'muster.run_id': run.run_id,
      'muster.status': run.status,
      'muster.forked_from': fork?.run_id,
    },
    events: events.get(undefined),
    error: state.finished?.error,
    linkedRun: fork?.run_id,
  };
  for (const task of state.tasks.values()) {
    const { id, parent, parentStepId, reply } = task;
    const model = mergeModel(default_model, team.model, state.agents.get(task.agentId)?.model);
    yield {
      ...span(invocation(state, task, model, content), task),
      key: [id],
      parent: parent ? keyWithin(parent, parentStepId) : [],
      events: events.get(task),
      error: reply && !isSuccess(reply) ? problemOf(reply) : undefined,
    };
    const log = new PromptLog();
    for (const step of task.steps.values()) {
      const { input, outcome } = step;
      if (!input) continue;
      // A skill's own call has a prompt of its own, which is no change to the task's.
      const outer = outerStepOf(step.id);
      const prompts = content ? (outer === undefined ? log : new PromptLog()) : undefined;
      yield {
        ...span(
          input.kind === 'model' ? chat(input, step, model, prompts) : tool(input, step, content),
          step,
        ),
        key: [id, step.id],
        parent: keyWithin(task, outer),
        error: outcome?.kind === 'error' ? outcome.problem : undefined,
      };
    }
  }
}

/** One `ExportTraceServiceRequest`, on one line. */
export function* otlp(source: Source): Iterable<string> {
  const { version, run } = source;
  const resource = { attributes: encodeAttributes({ 'service.name': 'muster', 'service.version': version }) };
  const scope = JSON.stringify({ name: 'muster', version });
  let before = `{"resourceSpans":[{"resource":${JSON.stringify(resource)},"scopeSpans":[{"scope":${scope},"spans":[`;
  for (const span of spansOf(source)) {
    yield before + JSON.stringify(encodeSpan(run.run_id, span));
    before = ',';
  }
  yield ']}]}]}\n';
}
