// Webhooks: /hooks/NAME, and how their runs stand.
import type { Request, Response } from 'express';
import { privateTextOf } from '../../domain/features/private-text';
import { NoticeWait } from '../../domain/notice-wait';
import { fail, problem } from '../../domain/problem';
import { caughtUp } from '../../domain/run-feed';
import type { RunState } from '../../domain/run/run-state';
import { waitOf } from '../../domain/run/waits';
import type { Api, Notice } from '../../protocol/api';
import { HTTP_MAX } from '../../protocol/commands/unattended/http-api';
import type { Firing } from '../../protocol/commands/unattended/triggers';
import { LOCAL_ONLY } from '../../protocol/events/private-text';
import { Refusal, readBody } from '../../rpc/http-listener';
import { detailsOf } from '../../engine/runs/result';
import { waitingIn } from '../cli/runs/waits';
import { parseHookBody } from './body';

const WITHHELD = problem(
  'local_only',
  'The run has read a local-only file, so only its owner can see the result.',
);

type Result = Record<string, unknown> & { status: string };

const isWaitWanted = ({ query: { wait } }: Request): boolean =>
  wait !== undefined && !['0', 'false'].includes(String(wait));

/** What `run --json` prints. A run that is still to start is `queued`. */
function resultOf({ run_id, chat_id, state: stage, error }: Firing, state?: RunState): Result {
  const bare = {
    run_id,
    status: stage === 'waiting' ? 'queued' : stage,
    answer: null,
    error,
    chat_id,
    ...detailsOf(),
  };
  if (!state) return bare;
  const { finished } = state;
  const status = finished?.status ?? (waitOf(state) && !state.isAtLimit() ? 'paused' : 'running');
  const details = detailsOf(state);
  if (privateTextOf(state).has(LOCAL_ONLY)) return { ...bare, status, error: WITHHELD, usage: details.usage };
  const outcome = { status, answer: finished?.answer ?? null, error: finished?.error ?? null };
  return { ...bare, ...outcome, ...details, ...(status === 'paused' && waitingIn(state)) };
}

/** With `gone`, waits until the run has ended, needs a person or cannot start. Nothing, if the client went first. */
async function follow(api: Api, run_id: string, gone?: AbortSignal): Promise<Result | undefined> {
  const concerns = (notice: Notice): boolean =>
    notice.type === 'triggers' || (notice.type === 'run' && notice.run.run_id === run_id);
  const wait = new NoticeWait(api, concerns, gone);
  try {
    for (let state: RunState | undefined; !gone?.aborted; await wait.changed()) {
      const firing = await api.call('trigger.firing', { run_id });
      if (firing.chat_id !== null) state = await caughtUp(api, run_id, state);
      const result = resultOf(firing, state);
      const goesOn = result.status === 'running' || (result.status === 'queued' && !firing.error);
      if (!gone || !goesOn) return result;
    }
    return undefined;
  } finally {
    wait.close();
  }
}

/** `isClosing` tells a listener that ends from a client that leaves. */
export async function callHook(
  api: Api,
  request: Request,
  response: Response,
  { gone, isClosing }: { gone: AbortSignal; isClosing: () => boolean },
): Promise<void> {
  const name = String(request.params.name);
  const key = request.get('Idempotency-Key') || undefined;
  if (key && key.length > HTTP_MAX.idempotencyKeyChars)
    throw new Refusal(400, `An Idempotency-Key may have at most ${HTTP_MAX.idempotencyKeyChars} characters.`);
  const body = parseHookBody(
    await readBody(request, response, HTTP_MAX.hookBytes),
    request.get('Content-Type'),
  );
  const { run_id, state } = await api.call('trigger.hook', { name, body, key });
  response.location(`/hooks/${name}/${run_id}`);
  if (!isWaitWanted(request)) {
    const status = state === 'waiting' ? 'queued' : state === 'started' ? 'running' : state;
    return void response.status(202).json({ run_id, status });
  }
  const result = await follow(api, run_id, gone);
  if (result) response.status(result.status === 'queued' ? 202 : 200).json(result);
  // A client that gave a key will ask again, and must then find the same run.
  else if (!key && !isClosing()) await api.call('trigger.cancel', { run_id });
}

export async function showHookRun(
  api: Api,
  request: Request,
  response: Response,
  gone: AbortSignal,
): Promise<void> {
  const run_id = String(request.params.run);
  const { kind, source } = await api.call('trigger.firing', { run_id });
  if (kind !== 'webhook' || source !== request.params.name)
    fail('not_found', 'This webhook has no such run.');
  response.json(await follow(api, run_id, isWaitWanted(request) ? gone : undefined));
}
