import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { localAddress } from '../../../bus/remote/client';
import { identityOf } from '../../../bus/remote/keys';
import { fail, problem, toProblem } from '../../../domain/problem';
import type { Problem } from '../../../protocol/problem';
import type { Edge } from '../../../protocol/team/team';
import type { NetworkStatus } from '../../../protocol/views/network';
import { HostLink } from './host-link';
import type { Parts } from './parts';
import { type Holder, type ListenerRecord, describeKey, isValid } from './records';
import { RemoteAgent } from './remote-agent';
import { TeamListener } from './team-listener';

/** A host that has just taken the port needs a moment to say so, and one that has just left it to let go. */
const PORT_TRIES = 4;
const PORT_WAIT_MS = 100;

/** This host's part in one team's network: it listens, or is attached to the host that does, or neither. */
export class TeamNetwork {
  listening?: TeamListener;
  hostLink?: HostLink;
  /** Why nobody listens, though the team is wanted. */
  problem?: Problem;
  /** The number of commands under way that need the team. */
  wanted = 0;
  private hosting?: { wiring?: Edge[] };
  private closed = false;
  private shown = '';
  private fileStamp?: number;
  private readonly inTurn = pLimit(1);

  constructor(
    readonly team: string,
    private readonly parts: Parts,
  ) {}

  status(): NetworkStatus | null {
    const listener = this.parts.records.listener(this.team);
    if (!listener) return null;
    const listening = this.listening ? 'here' : this.holder() ? 'elsewhere' : 'no';
    const cause = listening === 'no' ? this.problem : undefined;
    return { ...listener, keys: listener.keys.map(describeKey), listening, problem: cause };
  }

  /** Makes this host the registry's, for as long as it lives. Nothing is stored unless the port can be had. */
  host(listener: ListenerRecord, wiring: Edge[] | undefined, prepare: () => Promise<void>): Promise<void> {
    return this.inTurn(async () => {
      if (this.listening || this.holder())
        fail('port_in_use', `Port ${listener.port} is in use: a registry runs there already.`);
      await this.listen(listener, wiring, prepare);
      this.parts.records.save(listener);
      this.hosting = { wiring };
    });
  }

  /** Listens, attaches or lets go, as things stand now. Never rejects. */
  settle(): Promise<void> {
    return this.inTurn(async () => {
      this.problem = await this.adjust().catch(toProblem);
      if (!this.closed) await this.report().catch(() => undefined);
    });
  }

  close(): Promise<void> {
    this.closed = true;
    return this.settle();
  }

  /** The other host that listens for the team, if one lives. */
  private holder(): Holder | undefined {
    const { claims } = this.parts.store;
    const holder = this.parts.records.holder(this.team);
    return holder && holder.host_id !== claims.hostId && claims.isAlive(holder.host_id) ? holder : undefined;
  }

  private isNeeded({ keys, registry }: ListenerRecord): boolean {
    const { agents } = this.parts;
    if (this.hosting) return true;
    const inUse =
      this.wanted > 0 || agents.instances(this.team).some((instance) => instance instanceof RemoteAgent);
    return inUse && (registry || keys.some(isValid));
  }

  private async adjust(): Promise<Problem | undefined> {
    const { home, notices, records } = this.parts;
    const listener = this.closed ? undefined : records.listener(this.team);
    const open = this.listening?.listener;
    this.listening?.reload();
    const moved = open && (listener?.host !== open.host || listener.port !== open.port);
    if (open && (moved || !listener || !this.isNeeded(listener))) await this.stopListening();

    for (let tries = 1; ; tries++) {
      const holder = listener && !this.listening ? this.holder() : undefined;
      if (this.hostLink?.ended.signal.aborted || this.hostLink?.hostId !== holder?.host_id) {
        const { hostLink } = this;
        this.hostLink = undefined;
        await hostLink?.close();
      }
      if (holder) {
        const dial = localAddress(identityOf(home), holder.host, holder.port);
        this.hostLink ??= new HostLink(holder.host_id, dial, notices);
      }
      if (!listener || holder || this.listening) return undefined;
      if (listener.registry && !this.hosting) return notRunning(listener);
      if (!this.isNeeded(listener)) return undefined;
      try {
        return void (await this.listen(listener, this.hosting?.wiring));
      } catch (error) {
        const cause = toProblem(error);
        const hint = 'The team listens there for its agents on other machines. End the program that has it.';
        if (cause.code !== 'port_in_use') return cause;
        if (tries === PORT_TRIES) return { ...cause, hint };
        await sleep(PORT_WAIT_MS);
      }
    }
  }

  private async listen(
    listener: ListenerRecord,
    wiring?: Edge[],
    prepare?: () => Promise<void>,
  ): Promise<void> {
    const { home, store, records } = this.parts;
    const { host, port } = listener;
    const parts = { ...this.parts, identity: identityOf(home), wiring };
    this.listening = await TeamListener.open(listener, parts, prepare);
    records.setHolder(this.team, { host_id: store.claims.hostId, host, port });
  }

  private async stopListening(): Promise<void> {
    const { listening } = this;
    this.listening = undefined;
    this.parts.records.setHolder(this.team);
    await listening?.close();
  }

  /** Other hosts change the team's file and its keys too, and there is no telling but to look. */
  private async report(): Promise<void> {
    const { notices, openTeam } = this.parts;
    const status = JSON.stringify(this.status());
    if (status !== this.shown) {
      for (const type of ['network', 'registry'] as const) notices.post({ type, team_path: this.team });
    }
    this.shown = status;
    const stamp = status === 'null' ? undefined : statSync(this.team).mtimeMs;
    if (stamp === this.fileStamp) return;
    this.fileStamp = stamp;
    await openTeam.refresh(this.team);
  }
}

function notRunning({ port }: ListenerRecord): Problem {
  return problem('registry_down', `The registry on port ${port} is not running.`, {
    retryable: true,
    hint: 'Start the agent that hosts it, or the registry alone.',
    command: `muster registry --port ${port}`,
  });
}
