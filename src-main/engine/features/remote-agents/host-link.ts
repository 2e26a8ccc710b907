// A team's remote agents can reach only the host that has its port, so that host owns its runs. Other hosts attach to
// it, to hear what the journal does not hold.
import { type WireAddress, WireClient } from '../../../bus/remote/client';
import type { Admission, WireSession } from '../../../bus/remote/listener';
import { attempt } from '../../../domain/attempt';
import { fail, problem } from '../../../domain/problem';
import type { Notice } from '../../../protocol/api';
import { SILENCE } from '../../../protocol/frames/wire';
import type { Notices } from '../../notices';
import type { Parts } from './parts';

export function serveHost(
  { runs, notices }: Parts,
  team: string,
  session: WireSession,
): Admission['session'] {
  let unsubscribe: (() => void) | undefined;
  // One that is too large for a frame is dropped.
  const send = (notice: Notice): void => void attempt(() => session.channel.send({ notice }));
  // Only this team's, or two hosts that are attached to each other would echo for ever.
  const relay = (notice: Notice): void => {
    if (notice.type === 'deltas') {
      const deltas = notice.deltas.filter(({ run_id }) => runs.owned(run_id)?.state.start.team_path === team);
      if (deltas.length > 0) send({ type: 'deltas', deltas });
    } else if ('team_path' in notice && notice.team_path === team) send(notice);
  };
  return {
    opened: () => void (unsubscribe = notices.subscribe(relay)),
    frame: () => fail('not_permitted', 'An attached host only listens.'),
    beat() {
      if (session.channel.silence >= SILENCE.offline)
        session.end(problem('session_lost', 'It fell silent.', { retryable: true }));
    },
    ended: () => unsubscribe?.(),
  };
}

/** The other side of `serveHost`. It closes once the other host stops answering. */
export class HostLink {
  readonly ended = new AbortController();
  /** Settles once it hears the other host, or has ended. */
  readonly ready: Promise<void>;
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
          const { notice } = frame as { notice: Notice };
          if (notice.type === 'deltas') for (const delta of notice.deltas) notices.delta(delta);
          else if (notice.type !== 'run') notices.post(notice);
        },
        cut: (isCut) => isCut && void this.close(),
        ended: () => void this.close(),
      },
    );
  }

  async close(): Promise<void> {
    this.ended.abort();
    clearTimeout(this.patience);
    this.becomeReady();
    await this.client.close();
  }
}
