import { fail, toProblem } from '../../../domain/problem';
import { providerInfo } from '../../../domain/providers';
import type { RunState } from '../../../domain/run/run-state';
import { speedOf, usageOf } from '../../../domain/run/usage';
import { hasOwnModel } from '../../../domain/team/agents';
import { mergeModel } from '../../../domain/team/model-layers';
import { counted } from '../../../domain/words/figures';
import { onServer, serversOf } from '../../../models/pool';
import { EMBEDDER } from '../../../models/catalog';
import { providerFor } from '../../../models/provider';
import type { Step } from '../../../protocol/events/step';
import type { ResolvedModel } from '../../../protocol/team/model';
import type { ModelSettings, Team } from '../../../protocol/team/team';
import type { Finding } from '../../../protocol/views/doctor';
import { examine, faulty, skipped, warned } from './finding';
import { embeddingModelFor } from '../search-index/embedding-model';
import type { Parts } from './parts';
import { trialRun } from './trial-run';

const CALL_SECONDS = 180;
const REPLY_TOKENS = 24;
const WITHOUT_MODEL = 'No agent of this team uses a model.';

async function testServer({ embedded }: Parts, model: ResolvedModel): Promise<string> {
  const models = counted((await (await providerFor(model)).list()).length, 'model');
  if (providerInfo(model.provider).runsOn !== 'engine') return `${model.base_url} answers, with ${models}.`;
  const { device, threads } = await embedded.runtime();
  return `The embedded runtime loads (${device}, ${counted(threads, 'thread')}), with ${models}.`;
}

async function testModel(model: ResolvedModel): Promise<string> {
  const { name, tools, toolMode, thinks, thinking, contextTokens } = await (
    await providerFor(model)
  ).describe();
  return [
    `${name} is there, ${tools ? 'with' : 'without'} tool support.`,
    `Its context is ${contextTokens.toLocaleString('en')} tokens.`,
    tools && toolMode === 'constrained' && 'Its actions are constrained by a schema.',
    thinks && `Its thinking is ${thinking === 'default' ? 'left to the service' : thinking}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** A thinking model may use up so short a reply before its first word. That shows that it works, too. */
function answeredStep({ root }: RunState): Step | undefined {
  return [...(root?.steps.values() ?? [])].find(({ outcome }) => {
    if (outcome?.kind !== 'reply') return false;
    const { parts, cut_short } = outcome.reply;
    return cut_short || parts.some((part) => part.type !== 'text' || part.text.trim());
  });
}

async function testCall(parts: Parts, settings: ModelSettings): Promise<string> {
  const step = await trialRun(parts, {
    // The ability gives the agent a tool, so that the call has the tools or the schema that a lead's has.
    agent: { id: 'probe', abilities: ['ask_user'], model: { ...settings, max_reply_tokens: REPLY_TOKENS } },
    prompt: 'Say hello.',
    seconds: CALL_SECONDS,
    read: answeredStep,
  });
  if (step?.input?.kind !== 'model') {
    return fail('timeout', `The model did not answer within ${CALL_SECONDS} s.`, {
      hint: 'The server may be busy, or the model too large for this computer. Try again, or choose a smaller one.',
    });
  }
  const usage = usageOf([step]);
  const seconds = (usage.milliseconds / 1000).toFixed(1);
  return `${step.input.model} answered an agent in ${step.input.mode} mode: ${seconds} s, ${speedOf(usage)} tokens/s.`;
}

async function testEmbedding(model: ResolvedModel, name: string): Promise<string> {
  const [vector] = await (await providerFor(model)).embed(name, ['A check-up.']);
  if (!vector?.length) fail('model_failed', `"${name}" gave no embedding.`);
  return `${name} gives vectors of ${counted(vector.length, 'number')}.`;
}

/** Each link is tested only if the one before it holds, so that one fault is named once. */
async function examineModel(parts: Parts, settings: ModelSettings): Promise<Finding[]> {
  let model: ResolvedModel;
  try {
    model = parts.agentSetup.resolve(settings);
  } catch (error) {
    return [faulty('model_server', toProblem(error))];
  }
  const tested = await Promise.all(
    serversOf(model).map((address) =>
      examine('model_server', "Check the model's server address.", () =>
        testServer(parts, onServer(model, address)),
      ),
    ),
  );
  if (tested.every(({ status }) => status === 'failed'))
    return [
      ...tested,
      ...(['model', 'call', 'embedding'] as const).map((link) => skipped(link, 'It needs the server.')),
    ];
  // A pool carries on without one of its servers.
  const servers = tested.map((one) => (one.problem ? warned(one.link, one.problem) : one));

  const found = await examine('model', 'Choose an installed model.', () => testModel(model));
  const call =
    found.status === 'ok'
      ? await examine('call', "See the server's log, or try another model.", () => testCall(parts, settings))
      : skipped('call', 'It needs the model.');
  const embedder = await embeddingModelFor(parts, model, false);
  const embedding = embedder
    ? await examine('embedding', 'Choose an embedding model that the server has.', () =>
        testEmbedding(embedder.server, embedder.name),
      )
    : skipped(
        'embedding',
        `There is none, so searches match words. \`muster models pull ${EMBEDDER.name}\` gets one.`,
      );
  return [...servers, found, call, embedding];
}

/** The team's models, or with no team the default one. One after another, since two may not fit in memory. */
export async function examineModels(parts: Parts, team?: Team): Promise<Finding[]> {
  const { default_model } = parts.store.preferences.settings();
  const users = team?.agents.length
    ? team.agents.filter((agent) => !agent.coordinator && !hasOwnModel(agent))
    : [undefined];
  if (users.length === 0) return [skipped('model', WITHOUT_MODEL)];
  const distinct = new Map<string, ModelSettings>();
  for (const agent of users) {
    const settings = mergeModel(default_model, team?.model, agent?.model);
    const { provider, base_url, pool, name, api_key, tool_mode, context_tokens, embedding } = settings;
    const key = [provider, base_url, pool, name, api_key, tool_mode, context_tokens, embedding];
    distinct.set(JSON.stringify(key), settings);
  }
  const findings = new Map<string, Finding>();
  for (const settings of distinct.values())
    for (const one of await examineModel(parts, settings)) findings.set(one.link + one.detail, one);
  return [...findings.values()];
}
