// Tokens, speed and cost, summed from a run's model steps.
import type { Step } from '../../protocol/events/step';
import type { ModelReply, ResolvedModel, Usage } from '../../protocol/team/model';
import { groupBy } from '../groups';
import type { RunState } from './run-state';
import { stepsOfTasks } from './task';

export const noUsage = (): Usage => ({ calls: 0, input_tokens: 0, output_tokens: 0, milliseconds: 0 });

function add(
  usage: Usage,
  { calls, input_tokens, output_tokens, milliseconds, cost, estimated }: Usage,
): Usage {
  usage.calls += calls;
  usage.input_tokens += input_tokens;
  usage.output_tokens += output_tokens;
  usage.milliseconds += milliseconds;
  if (cost !== undefined) usage.cost = (usage.cost ?? 0) + cost;
  if (estimated) usage.estimated = true;
  return usage;
}

export function addCall(usage: Usage, reply: ModelReply, milliseconds: number): void {
  add(usage, { ...reply, calls: 1, milliseconds });
}

export function sumOfUsage(parts: Iterable<Usage>): Usage {
  return [...parts].reduce(add, noUsage());
}

export function usageOf(steps: Iterable<Step>): Usage {
  const usage = noUsage();
  for (const { outcome, startedAt, endedAt = startedAt } of steps)
    if (outcome?.kind === 'reply') addCall(usage, outcome.reply, endedAt - startedAt);
  return usage;
}

/** The whole run's, and that of each agent that called a model. */
export function usageOfRun({ tasks }: RunState): { total: Usage; agents: [string, Usage][] } {
  const byAgent = groupBy(tasks.values(), ({ agentId }) => agentId);
  const agents = [...byAgent].map(([id, own]): [string, Usage] => [id, usageOf(stepsOfTasks(own))]);
  return {
    total: usageOf(stepsOfTasks([...byAgent.values()].flat())),
    agents: agents.filter(([, { calls }]) => calls > 0),
  };
}

/** Tokens written a second, over the whole time of the calls: loading and reading the prompt count too. */
export function speedOf({ output_tokens, milliseconds }: Usage): string {
  const speed = (output_tokens * 1000) / Math.max(1, milliseconds);
  return speed.toFixed(speed < 10 ? 1 : 0);
}

export function dollars(cost: number): string {
  return `$${cost >= 1 ? cost.toFixed(2) : cost.toLocaleString('en', { maximumSignificantDigits: 2 })}`;
}

export function describeUsage(usage: Usage): string {
  const { input_tokens, output_tokens, cost, estimated } = usage;
  const tokens = `${input_tokens.toLocaleString('en')} tokens in, ${output_tokens.toLocaleString('en')} out`;
  const price = cost === undefined ? '' : `, ${dollars(cost)}`;
  return `${estimated ? 'about ' : ''}${tokens}, ${speedOf(usage)} tokens/s${price}`;
}

export function costOf(reply: ModelReply, { price }: ResolvedModel): number | undefined {
  if (!price) return undefined;
  const { input = 0, output = 0, cached = input } = price;
  const fromCache = Math.min(reply.cached_tokens ?? 0, reply.input_tokens);
  return ((reply.input_tokens - fromCache) * input + fromCache * cached + reply.output_tokens * output) / 1e6;
}
