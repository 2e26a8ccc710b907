// One Hermes-style folder, read to be run where it lies.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { fail } from '../domain/problem';
import { isStandIn } from '../domain/team/agents';
import { mergeModel } from '../domain/team/model-layers';
import { HostName, Port } from '../protocol/frames/wire';
import { USER } from '../protocol/hiacp';
import { type Agent, Edge, ModelSettings, type Team } from '../protocol/team/team';
import { DEFAULT_REGISTRY_PORT } from '../protocol/views/network';
import { readText } from './file';
import { Fields, fieldsIn } from './import/fields';
import { hermesTeam } from './import/hermes';
import { readBack } from './parse';
import { memoryTree } from './tree';

const LOOPBACK = '127.0.0.1';
/** What an import has to say of one folder alone, and which does not hold when it runs by itself. */
const FOR_IMPORTS = /Addresses and ports|a folder is missing|collaboration is off/;

export interface Address {
  host: string;
  port: number;
}

export interface Standalone {
  path: string;
  agent: Agent;
  /** A team of this agent alone, with what an export left for the whole team. */
  team: Team;
  /** Where `muster chat` finds it. */
  own?: Address;
  registry: Address & { hosted: boolean };
  /** An exported team's, in its lead's folder. */
  edges?: Edge[];
  notes: string[];
}

function configIn(folder: string): string | undefined {
  return ['config.yml', 'config.yaml'].map((name) => join(folder, name)).find((path) => existsSync(path));
}

/** `HOST:PORT`, with or without a scheme, a path or the port. */
export function parseAddress(text: string, defaultPort: number): Address | undefined {
  const written = `muster://${text.trim().replace(/^\w+:\/\//, '')}`;
  if (!URL.canParse(written)) return undefined;
  const { hostname, port } = new URL(written);
  const address = { host: hostname.replace(/^\[|\]$/g, '').toLowerCase(), port: Number(port || defaultPort) };
  return z.object({ host: HostName, port: Port }).safeParse(address).data;
}

function addressIn(fields: Fields): Partial<Address> & { host: string } {
  const host = fields.text('host')?.toLowerCase() ?? LOOPBACK;
  const port = fields.number('port');
  if (!HostName.safeParse(host).success) fields.refuse('host', 'must be a host name or an IP address');
  if (port !== undefined && !Port.safeParse(port).success) fields.refuse('port', 'must be from 1 to 65535');
  return { host, port };
}

/** An agent that is told of no registry is a team of its own, on its own port. */
function registryIn(collaboration: Fields): Standalone['registry'] {
  const { host, port = DEFAULT_REGISTRY_PORT } = addressIn(collaboration);
  const block = collaboration.child('registry');
  const url = collaboration.text('registry_url');
  if (collaboration.flag('enabled') === false) return { host, port, hosted: true };
  if (block.flag('enabled')) {
    const given = addressIn(block);
    return { host: given.host, port: given.port ?? DEFAULT_REGISTRY_PORT, hosted: true };
  }
  if (url === undefined) return { host, port, hosted: true };
  const address = parseAddress(url, DEFAULT_REGISTRY_PORT);
  return address
    ? { ...address, hosted: false }
    : collaboration.refuse('registry_url', 'must be like http://127.0.0.1:8000');
}

/** `given` is the config, or its folder. */
export async function readStandalone(given: string): Promise<Standalone> {
  const isFolder = statSync(given, { throwIfNoEntry: false })?.isDirectory();
  const file = isFolder ? (configIn(given) ?? join(given, 'config.yml')) : given;
  const text = await readText(file);
  const path = join(realpathSync(dirname(resolve(file))), basename(file));
  const name = basename(path);
  const tree = memoryTree(basename(dirname(path)), [[name, Buffer.from(text)]]);
  const draft = hermesTeam(tree, [name]);
  const config = fieldsIn(tree, name);
  const [collaboration, muster] = [config.child('collaboration'), config.child('muster')];
  if (!config.get('agent', 'collaboration', 'llm_provider'))
    fail('bad_input', `${file} is no agent's config: it has no "agent", "llm_provider" or "collaboration".`);
  if (collaboration.text('agent_id')?.toLowerCase() === USER)
    collaboration.refuse('agent_id', 'is reserved for the user');

  const team = readBack(draft.team(), (cause) => fail('bad_input', `${file}: ${cause}`));
  const [agent = { id: '' }] = team.agents;
  if (agent.acp)
    fail('bad_input', `${file}: "${agent.id}" is an outside coding agent, which only its team can start.`);
  if (agent.team || isStandIn(agent))
    fail(
      'bad_input',
      `${file}: "${agent.id}" stands for another team or its agent, and cannot run by itself.`,
      {
        hint: 'Make one team of the folders with `muster import`, and run that.',
      },
    );
  const inputs = Object.keys(team.inputs ?? {}).map((input) => `{${input}}`);
  // The provider's block says where the model is, and `muster.agent.model` adds what that has no key for.
  const extra = ModelSettings.safeParse(muster.child('agent').get('model')).data;
  const shared = muster.get('team') ? team.model : undefined;
  const model = mergeModel({}, shared, extra, agent.model ?? (shared ? undefined : team.model));
  const { host, port } = addressIn(collaboration);
  return {
    path,
    agent: {
      ...agent,
      model,
      reach: muster.child('agent').get('reach') === 'edges' ? 'edges' : 'registry',
    },
    team: { ...team, model: undefined },
    own: port === undefined ? undefined : { host, port },
    registry: registryIn(collaboration),
    edges: z.array(Edge).safeParse(muster.child('team').raw.edges).data,
    notes: [
      ...draft.notes().filter((note) => !FOR_IMPORTS.test(note)),
      ...(inputs.length > 0
        ? [`A registry fills no inputs, so these stay as written: ${inputs.join(', ')}.`]
        : []),
    ],
  };
}
