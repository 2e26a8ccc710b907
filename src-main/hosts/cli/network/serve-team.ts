import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { RemoteLink } from '../../../agent/remote-link';
import type { WireAddress } from '../../../bus/remote/client';
import { ProblemError } from '../../../domain/problem';
import type { Welcome } from '../../../protocol/frames/wire';
import { MAX } from '../../../protocol/limits';
import type { Problem } from '../../../protocol/problem';
import type { Standalone } from '../../../team-files/standalone';
import { onceSignalled } from '../host';
import { describeAgent, log, logMessage, presenceLog, say } from './log';
import { type PrepareOptions, prepareAgent } from './own-setup';

const RETRY_MS = 500;
const QUIET_WAIT_MS = 1500;

/** Runs `work` with a signal that aborts when the user, or the system, ends the command. */
export async function untilEnded<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T | undefined> {
  const controller = new AbortController();
  const dispose = onceSignalled(['SIGINT', 'SIGTERM', 'SIGHUP'], () => controller.abort());
  try {
    return await work(controller.signal);
  } catch (error) {
    if (controller.signal.aborted) return undefined;
    throw error;
  } finally {
    dispose();
  }
}

export const aborted = async (signal: AbortSignal): Promise<void> =>
  void (signal.aborted || (await once(signal, 'abort')));

/** A function that says each thing once, until another is said. */
export function withoutRepeats(): (text: string) => void {
  let last = '';
  return (text) => void (text !== last && say((last = text)));
}

interface ServeOptions extends Omit<PrepareOptions, 'log'> {
  dial: WireAddress;
  /** How its terminal names the other side, such as "the registry at 127.0.0.1:8000". */
  place: string;
  /** What to do about a listener there that has another key. */
  wrongKeyHint: string;
  /** The registry in this process logs for it. */
  quiet?: boolean;
  signal: AbortSignal;
  onWelcome?(welcome: Welcome | undefined): void;
}

/** Serves a team until `signal` aborts: waits for it, and joins again whenever its link ends. */
export async function serveTeam(
  config: Pick<Standalone, 'path' | 'agent' | 'team'>,
  { dial, place, wrongKeyHint, quiet, signal, onWelcome, ...options }: ServeOptions,
): Promise<void> {
  let link: RemoteLink | undefined;
  const prepared = await prepareAgent(config, {
    ...options,
    log(level, text) {
      if (level !== 'debug') say(text);
      link?.send({ type: 'log', level, text: text.slice(0, MAX.logLineChars) });
    },
  });
  const { setup, profile, skills } = prepared;
  const { agent_id, name = agent_id } = profile;
  const self = describeAgent({ agent_id, name, skills: profile.skills.map((skill) => skill.name) });
  const state = quiet ? () => {} : withoutRepeats();
  const left = aborted(signal).then(() => undefined);
  const waiting = setTimeout(() => state(`Waiting for ${place}.`), QUIET_WAIT_MS);
  const settled = (text: string): void => {
    clearTimeout(waiting);
    state(text);
  };

  const connect = (): Promise<Problem> =>
    new Promise((ended) => {
      link = new RemoteLink(dial, profile, setup, skills, {
        welcome(welcome) {
          settled(`Registered with ${place} as ${self}`);
          onWelcome?.(welcome);
        },
        cut: (isCut) =>
          state(isCut ? `The link to ${place} is cut. Work goes on, and waits for it.` : 'The link is back.'),
        stranger: () => settled(`Something other than ${place} listens there. ${wrongKeyHint}`),
        teammate: quiet ? () => {} : presenceLog(),
        message: quiet ? () => {} : logMessage,
        complain: log,
        ended,
      });
    });
  try {
    while (!signal.aborted) {
      const cause = await Promise.race([connect(), left]);
      onWelcome?.(undefined);
      if (!cause) return;
      if (!cause.retryable) throw new ProblemError(cause);
      settled(`${cause.message} Waiting for ${place}.`);
      await sleep(RETRY_MS);
    }
  } finally {
    clearTimeout(waiting);
    await link?.close();
    await prepared.close();
  }
}
