import pLimit from 'p-limit';
import { apiOver } from '../../domain/api';
import { resultOf } from '../../domain/problem';
import type { HttpService } from '../../engine/lazy-engine';
import type { Transport } from '../../protocol/api';
import { HTTP_PORT, type HttpStatus } from '../../protocol/commands/unattended/http-api';
import type { Listener } from '../../rpc/http-listener';

/** The HTTP API of a host with a window. It listens for as long as a webhook or a team's model is switched on. */
export function switchedHttp(engine: Transport): HttpService {
  const api = apiOver(engine);
  let listener: Listener | undefined;
  const inTurn = pLimit(1);
  let closed = false;

  async function follow(): Promise<string | undefined> {
    const served = closed ? [] : await api.call('trigger.served', {});
    const isWanted = served.some(({ serves_model, webhooks }) => serves_model || webhooks.length > 0);
    const port = isWanted ? ((await api.call('settings.get', {})).http_port ?? HTTP_PORT.app) : undefined;
    if (listener?.port === port) return listener?.url;
    await listener?.close();
    listener = undefined;
    if (port !== undefined) listener = await (await import('./server')).startHttpHost(api, { port });
    return listener?.url;
  }

  async function status(): Promise<HttpStatus> {
    const result = await inTurn(() => resultOf(follow));
    return result.ok ? { url: result.value } : { problem: result.problem };
  }

  engine.subscribe(({ type }) => void (type === 'triggers' && status()));
  return {
    commands: { 'http.status': status },
    async close() {
      closed = true;
      await status();
    },
  };
}
