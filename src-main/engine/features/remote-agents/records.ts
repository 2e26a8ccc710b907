// What the data folder keeps for each team that listens. None of it is in the team's file, which may be shared.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { derivedId } from '../../../bus/ids';
import { fingerprintOf, networkFolder, readKeyFile, writeKeyFile } from '../../../bus/remote/keys';
import { HostName, Key, Port } from '../../../protocol/frames/wire';
import type { KeyInfo } from '../../../protocol/views/network';

/** An agent has one key: first its invitation's, and then its own. Nothing here lets anyone speak as the agent. */
const AgentKey = z.object({
  agent_id: z.string(),
  public_key: Key,
  pass_hash: z.string(),
  issued_at: z.number(),
  /** Set while it is an invitation. */
  expires_at: z.number().optional(),
});
export type AgentKey = z.infer<typeof AgentKey>;

const ListenerRecord = z.object({
  team_path: z.string(),
  registry: z.boolean(),
  host: HostName,
  port: Port,
  keys: z.array(AgentKey),
});
export type ListenerRecord = z.infer<typeof ListenerRecord>;

/** The host that has the port. It counts only while that host lives. */
const Holder = z.object({ host_id: z.string(), host: HostName, port: Port });
export type Holder = z.infer<typeof Holder>;

export const isValid = ({ expires_at = Infinity }: AgentKey): boolean => Date.now() < expires_at;

export function describeKey(key: AgentKey): KeyInfo {
  const { agent_id, issued_at, expires_at, public_key } = key;
  if (expires_at !== undefined)
    return { agent_id, state: isValid(key) ? 'invited' : 'expired', at: expires_at };
  return { agent_id, state: 'joined', at: issued_at, fingerprint: fingerprintOf(public_key) };
}

export class NetworkRecords {
  private readonly folder: string;

  constructor(home: string) {
    this.folder = join(networkFolder(home), 'teams');
  }

  listener(team: string): ListenerRecord | undefined {
    return readKeyFile(this.fileOf(team, 'json'), ListenerRecord);
  }

  /** One that cannot be read is reported when its team is used. */
  all(): ListenerRecord[] {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    return names.flatMap((name) => {
      try {
        return (name.endsWith('.json') && readKeyFile(join(this.folder, name), ListenerRecord)) || [];
      } catch {
        return [];
      }
    });
  }

  save(listener: ListenerRecord): void {
    writeKeyFile(this.fileOf(listener.team_path, 'json'), listener);
  }

  /** Replaces an agent's key, or with none revokes it. */
  setKey(team: string, agentId: string, key?: AgentKey): void {
    const listener = this.listener(team);
    const others = listener?.keys.filter(({ agent_id }) => agent_id !== agentId) ?? [];
    if (listener) this.save({ ...listener, keys: key ? [...others, key] : others });
  }

  remove(team: string): void {
    rmSync(this.fileOf(team, 'json'), { force: true });
  }

  holder(team: string): Holder | undefined {
    try {
      return readKeyFile(this.fileOf(team, 'holder'), Holder);
    } catch {
      // It was removed just as it was read.
      return undefined;
    }
  }

  setHolder(team: string, holder?: Holder): void {
    if (holder) writeKeyFile(this.fileOf(team, 'holder'), holder);
    else rmSync(this.fileOf(team, 'holder'), { force: true });
  }

  private fileOf(team: string, ending: string): string {
    return join(this.folder, `${derivedId(team)}.${ending}`);
  }
}
