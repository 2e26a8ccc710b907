// Reads `muster trace --format events`. It is read loosely, so that builds of any age can be compared.
import { z } from 'zod';
import { type Attempt, type ToolStep, isFields } from './item';

const Loose = z.record(z.string(), z.unknown());
const Problem = z.object({ code: z.string(), message: z.string() });
const Event = z.object({
  type: z.string(),
  at: z.number(),
  task_id: z.string().optional(),
  step_id: z.string().optional(),
  via: z.string().optional(),
  problem: Problem.optional(),
  input: Loose.optional(),
  outcome: z
    .object({ reply: Loose.optional(), result: z.unknown().optional(), problem: Problem.optional() })
    .optional(),
  message: z
    .object({
      message_id: z.string(),
      sender_id: z.string(),
      receiver_id: z.string(),
      performative: z.string(),
      content: z.unknown(),
    })
    .optional()
    .catch(undefined),
});

export type Traced = Omit<Attempt, 'status' | 'answers' | 'warnings' | 'seconds'>;

const show = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));

/** A chat message, a reply or one of their parts, in whichever form it has. */
export function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(textOf).filter(Boolean).join('\n');
  if (!isFields(value)) return value == null ? '' : show(value);
  const { role, type, parts, thinking, content, text, tool_calls } = value;
  const said = textOf([thinking && `(thinking) ${show(thinking)}`, parts, content, text, tool_calls]);
  if (role) return `[${show(role)}] ${said}`;
  if (type === 'thinking') return `(thinking) ${said}`;
  return said || ('output_tokens' in value ? '' : show(value));
}

export function readTrace(lines: string): Traced {
  const traced: Traced = {
    steps: [],
    messages: [],
    modelCalls: 0,
    inputTokens: 0,
    outputTokens: 0,
    transcript: '',
  };
  const owners = new Map<string, string>();
  const open = new Map<string, ToolStep>();
  let start: number | undefined;
  for (const line of lines.split('\n').filter(Boolean)) {
    const {
      type,
      at,
      task_id = '',
      step_id,
      via = '',
      problem,
      input,
      outcome,
      message,
    } = Event.parse(JSON.parse(line));
    const seconds = Math.round((at - (start ??= at)) / 1000);
    const write = (head: string, body: string): void =>
      void (traced.transcript += `\n## ${seconds}s ${head}\n${body}\n`);
    const agent = owners.get(task_id) ?? '';
    const key = `${task_id} ${step_id}`;
    if (type === 'message' && message) {
      const { message_id, sender_id: from, receiver_id: to, performative, content } = message;
      owners.set(message_id, to);
      traced.messages.push({ from, to, via, performative });
      if (performative !== 'ACCEPT') write(`${from} -> ${to}: ${performative} (${via})`, show(content));
    } else if (type === 'step_started' && input?.kind === 'tool') {
      const step = { agent, name: show(input.name), arguments: input.arguments };
      traced.steps.push(step);
      open.set(key, step);
      write(`${agent} calls ${step.name}`, show(step.arguments));
    } else if (type === 'step_started' && input) {
      const tools = Array.isArray(input.tools)
        ? input.tools.map((tool) => (isFields(tool) ? tool.name : ''))
        : [];
      const head = `${agent} asks its model (${show(input.mode)}; keeps ${show(input.kept)} messages)`;
      write(head, textOf([tools.length > 0 ? `[tools] ${tools.join(', ')}` : '', input.added]));
    } else if (type === 'step_finished' && outcome?.reply) {
      const [read, written] = [
        Number(outcome.reply.input_tokens ?? 0),
        Number(outcome.reply.output_tokens ?? 0),
      ];
      traced.modelCalls += 1;
      traced.inputTokens += read;
      traced.outputTokens += written;
      const cached = Number(outcome.reply.cached_tokens ?? 0);
      write(`${agent}'s model replies (${read} in, ${cached} cached, ${written} out)`, textOf(outcome.reply));
    } else if (type === 'step_finished' && outcome) {
      const step = open.get(key);
      if (step) Object.assign(step, { result: outcome.result, error: outcome.problem });
      write(
        `${agent}'s ${step?.name ?? 'model'} ${outcome.problem ? 'fails' : 'gives'}`,
        show(outcome.problem ?? outcome.result),
      );
    } else if (type === 'warning') write('warning', show(problem));
  }
  return traced;
}
