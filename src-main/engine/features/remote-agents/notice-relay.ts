// A team's guests can reach only the host that has its port, so that host owns its runs. Other hosts on the data
// folder attach to it: they pass it the commands that need the guests, and hear what the journal does not hold.
import { type WireAddress, WireClient } from '../../../bus/remote/client';
import type { Admission, WireSession } from '../../../bus/remote/listener';
import { parseOrRefuse } from '../../../bus/remote/packets';
import { fail, problem, toProblem } from '../../../domain/problem';
import { type CommandName, type Notice, type SocketMessage, SocketRequest } from '../../../protocol/api';
import { SILENCE } from '../../../protocol/frames/wire';
import type { Result } from '../../../protocol/problem';
import type { Context } from '../../feature';
import type { Notices } from '../../runs/notices';

export type Invoke = (name: string, input: unknown) => Promise<Result<unknown>>;

/** These put a run to work, so somebody must be listening first. */
export const STARTING: CommandName[] = ['run.start', 'run.resume', 'run.fork', 'check.run'];
export const PASSED: CommandName[] = [
  ...STARTING,
  'run.pause',
  'run.streams',
  'registry.list',
  'registry.search',
  'agent.log',
  'network.invite',
  'network.revoke',
];

export function serveHost(
  { runtime }: Context,
  team: string,
  line: WireSession,
  invoke: Invoke,
): Admission['session'] {
  let unsubscribe: (() => void) | undefined;
  const send = (message: SocketMessage): void => {
    try {
      line.channel.send(message);
    } catch (error) {
      if ('id' in message) send({ id: message.id, result: { ok: false, problem: toProblem(error) } });
    }
  };
  // Only this team's, or two hosts that are attached to each other would echo for ever.
  const relay = (notice: Notice): void => {
    if (notice.type === 'deltas') {
      const deltas = notice.deltas.filter(
        ({ run_id }) => runtime.owned(run_id)?.state.start.team_path === team,
      );
      if (deltas.length > 0) send({ notice: { type: 'deltas', deltas } });
    } else if ('team_path' in notice && notice.team_path === team) send({ notice });
  };
  return {
    opened: () => void (unsubscribe = runtime.notices.subscribe(relay)),
    frame(frame) {
      const { id, name, input } = parseOrRefuse(SocketRequest, frame);
      if (name !== 'cancel' && !PASSED.some((passed) => passed === name))
        fail('not_permitted', `"${name.slice(0, 100)}" cannot be passed.`);
      void invoke(name, input).then((result) => send({ id, result }));
    },
    beat() {
      if (line.channel.silence >= SILENCE.offline)
        line.end(problem('session_lost', 'It fell silent.', { retryable: true }));
    },
    ended: () => unsubscribe?.(),
  };
}

const GONE = problem('session_lost', 'The Muster process that hosts this team does not answer.', {
  retryable: true,
  hint: 'It may have ended, or be suspended. Try again.',
});

/** The other side of `serveHost`. */
export class Attachment {
  closed = false;
  private readonly caller: WireClient;
  private readonly pending = new Map<number, (result: Result<unknown>) => void>();
  private readonly patience = setTimeout(() => void this.close(), SILENCE.offline * 1000);
  private readonly welcomed: Promise<void>;
  private arrive!: () => void;
  private lastId = 0;

  constructor(
    readonly hostId: string,
    dial: WireAddress,
    private readonly notices: Notices,
  ) {
    this.welcomed = new Promise((resolve) => (this.arrive = resolve));
    this.caller = new WireClient(
      dial,
      { role: 'host' },
      {
        welcome: () => (clearTimeout(this.patience), this.arrive()),
        frame: (frame) => this.receive(frame as SocketMessage),
        cut: (isCut) => isCut && void this.close(),
        ended: () => void this.close(),
      },
    );
  }

  async invoke(name: string, input: unknown): Promise<Result<unknown>> {
    await this.welcomed;
    if (this.closed) return { ok: false, problem: GONE };
    const id = ++this.lastId;
    this.caller.send({ id, name, input });
    return new Promise((resolve) => this.pending.set(id, resolve));
  }

  async close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.patience);
    this.arrive();
    for (const settle of this.pending.values()) settle({ ok: false, problem: GONE });
    await this.caller.close();
  }

  private receive(message: SocketMessage): void {
    if ('id' in message) {
      this.pending.get(message.id)?.(message.result);
      this.pending.delete(message.id);
    } else if (message.notice.type === 'deltas') {
      for (const delta of message.notice.deltas) this.notices.delta(delta);
    } else if (message.notice.type !== 'run') this.notices.post(message.notice);
  }
}
