// A team's remote agents can reach only the host that has its port, so that host owns its runs. Other hosts attach to
// it: they pass it the commands that need those agents, and hear what the journal does not hold. These commands carry
// prompts and keys that must not be stored, so they cannot go through the journal's table, as steering does.
import { type WireAddress, WireClient } from '../../../bus/remote/client';
import type { Admission, WireSession } from '../../../bus/remote/listener';
import { parseOrRefuse } from '../../../bus/remote/packets';
import { fail, problem, resultOf, toProblem } from '../../../domain/problem';
import { type CommandName, type Notice, type SocketMessage, SocketRequest } from '../../../protocol/api';
import { SILENCE } from '../../../protocol/frames/wire';
import type { Result } from '../../../protocol/problem';
import { Requests } from '../../../rpc/requests';
import type { Notices } from '../../notices';
import type { Parts } from './parts';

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

const GONE = problem('session_lost', 'The Muster process that hosts this team does not answer.', {
  retryable: true,
  hint: 'It may have ended, or be suspended. Try again.',
});

export function serveHost(
  { runs, notices, api }: Parts,
  team: string,
  session: WireSession,
): Admission['session'] {
  let unsubscribe: (() => void) | undefined;
  const send = (message: SocketMessage): void => {
    try {
      session.channel.send(message);
    } catch (error) {
      if ('id' in message) send({ id: message.id, result: { ok: false, problem: toProblem(error) } });
    }
  };
  // Only this team's, or two hosts that are attached to each other would echo for ever.
  const relay = (notice: Notice): void => {
    if (notice.type === 'deltas') {
      const deltas = notice.deltas.filter(({ run_id }) => runs.owned(run_id)?.state.start.team_path === team);
      if (deltas.length > 0) send({ notice: { type: 'deltas', deltas } });
    } else if ('team_path' in notice && notice.team_path === team) send({ notice });
  };
  return {
    opened: () => void (unsubscribe = notices.subscribe(relay)),
    frame(frame) {
      const { id, name, input } = parseOrRefuse(SocketRequest, frame);
      const command = name === 'cancel' ? name : PASSED.find((passed) => passed === name);
      if (!command) fail('not_permitted', `"${name.slice(0, 100)}" cannot be passed.`);
      void resultOf(() => api.call(command, input as never)).then((result) => send({ id, result }));
    },
    beat() {
      if (session.channel.silence >= SILENCE.offline)
        session.end(problem('session_lost', 'It fell silent.', { retryable: true }));
    },
    ended: () => unsubscribe?.(),
  };
}

/** The other side of `serveHost`. It closes once the other host stops answering. */
export class Attachment {
  closed = false;
  private readonly requests = new Requests();
  private readonly ready: Promise<void>;
  private readonly client: WireClient;
  private readonly patience = setTimeout(() => void this.close(), SILENCE.offline * 1000);
  private becomeReady!: () => void;

  constructor(
    readonly hostId: string,
    address: WireAddress,
    notices: Notices,
  ) {
    this.ready = new Promise((resolve) => (this.becomeReady = resolve));
    this.client = new WireClient(
      address,
      { role: 'host' },
      {
        welcome: () => (clearTimeout(this.patience), this.becomeReady()),
        frame: (frame) => {
          const message = frame as SocketMessage;
          if ('id' in message) return this.requests.settle(message.id, message.result);
          const { notice } = message;
          if (notice.type === 'deltas') for (const delta of notice.deltas) notices.delta(delta);
          else if (notice.type !== 'run') notices.post(notice);
        },
        cut: (isCut) => isCut && void this.close(),
        ended: () => void this.close(),
      },
    );
  }

  async invoke(name: string, input: unknown): Promise<Result<unknown>> {
    await this.ready;
    return this.requests.send((id) => this.client.send({ id, name, input }));
  }

  async close(): Promise<void> {
    this.closed = true;
    this.requests.close(GONE);
    clearTimeout(this.patience);
    this.becomeReady();
    await this.client.close();
  }
}
