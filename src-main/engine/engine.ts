import { join } from 'node:path';
import { Hub } from '../bus/local';
import { codeCacheIn } from '../disk/code-cache';
import { apiOver } from '../domain/api';
import { firstOf } from '../domain/first-of';
import { fail, toProblem } from '../domain/problem';
import { Gateway } from '../models/embedded/gateway';
import { COMMANDS, type CommandName, type Transport } from '../protocol/api';
import { TIMINGS, type Timings } from '../supervisor/supervised';
import { type SecretStore, Secrets } from './agents/secrets';
import { parseInput } from './command-input';
import { CORE_COMMANDS } from './commands';
import { type Shared, createCore } from './core';
import { type Commands, type Feature, commandsOf, withParts } from './feature';
import { createFeatures } from './features';
import { FEATURE_RULES } from './features/rules';
import { Maintenance } from './maintenance';
import { OtherHosts, PassTo } from './other-hosts';
import { STEERING } from './runs/steering';
import { realPath } from './teams/teams';

/** Commands that only a host with a window has. Both must outlast the engine, which a repair closes. */
export type HostCommand = 'journal.repair' | 'http.status';

export interface EngineOptions {
  /** The data folder. */
  home: string;
  /** The build's `out/main` folder, which holds the agent's entry. */
  buildFolder: string;
  secretStore?: SecretStore;
  timings?: Partial<Timings>;
  hostCommands?: Partial<Commands<HostCommand>>;
}

export interface Engine extends Transport {
  /** Ends every agent. Open runs stay in the journal, as paused or interrupted. */
  close(): Promise<void>;
}

export async function createEngine(options: EngineOptions): Promise<Engine> {
  const { buildFolder } = options;
  const maintenance = new Maintenance(options.home, buildFolder);
  const store = await maintenance.openStore();
  const home = realPath(options.home);
  const shared: Shared = {
    buildFolder,
    secrets: new Secrets(options.secretStore),
    embedded: await Gateway.open(home, join(buildFolder, 'model-worker.js')),
    hub: await Hub.open(),
    agentProgram: { entry: join(buildFolder, 'agent.js'), codeCache: codeCacheIn(home) },
    timings: { ...TIMINGS, ...options.timings },
    rules: FEATURE_RULES,
  };
  const features: Feature[] = [];
  const core = createCore(shared, home, store, features);
  let closing: Promise<void> | undefined;

  const transport: Transport = {
    async invoke(name, input) {
      try {
        if (closing) fail('run_not_active', 'Muster is closing.');
        const command = name as CommandName;
        const handler = Object.hasOwn(commands, name) && commands[command];
        if (!handler) fail('bad_input', `There is no command "${name}".`);
        const parsed = parseInput(COMMANDS[command].input, input);
        const here = (): unknown => handler(parsed as never);
        const routed = firstOf(features, (one) => one.route?.(command, parsed, here));
        const value = await (routed ?? here());
        return value instanceof PassTo ? await otherHosts.pass(value, name, input) : { ok: true, value };
      } catch (error) {
        return { ok: false, problem: shared.secrets.hide(toProblem(error)) };
      }
    },
    subscribe: (listener) => core.notices.subscribe(listener),
  };
  const added = createFeatures({ ...core, maintenance, features, api: apiOver(transport) });
  features.push(...added);
  const commands: Commands<Exclude<CommandName, HostCommand>> & EngineOptions['hostCommands'] = {
    ...withParts(core, CORE_COMMANDS),
    ...withParts(core, STEERING),
    ...core.starter.commands,
    ...commandsOf(added),
    ...options.hostCommands,
  };
  const otherHosts: OtherHosts = new OtherHosts(store, transport.invoke, (runId) =>
    core.notices.runChanged(runId),
  );

  async function close(): Promise<void> {
    otherHosts.close();
    for (const feature of features) feature.closing?.();
    await core.close();
    await Promise.all([shared.embedded.close(), ...features.map((feature) => feature.close?.())]);
    await core.threads.close();
    shared.hub.close();
    await maintenance.close();
    store.close();
  }
  return { ...transport, close: () => (closing ??= close()) };
}
