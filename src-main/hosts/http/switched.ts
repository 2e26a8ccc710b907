import { apiOver } from '../../domain/api';
import { resultOf } from '../../domain/problem';
import type { Engine } from '../../engine/engine';
import { HTTP_PORT, type HttpStatus } from '../../protocol/commands/unattended/http-api';
import type { Listener } from '../../rpc/http-listener';

/** Gives the engine of a host with a window the HTTP API, for as long as a webhook or a team's model is switched on. */
export function withSwitchedHttp<Own extends Engine>(engine: Own): Own {
  const api = apiOver(engine);
  let listener: Listener | undefined;
  let turn: Promise<unknown> = Promise.resolve();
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

  function status(): Promise<HttpStatus> {
    const result = turn.then(() => resultOf(follow));
    turn = result;
    return result.then((one) => (one.ok ? { url: one.value } : { problem: one.problem }));
  }

  engine.subscribe(({ type }) => void (type === 'triggers' && status()));
  return {
    ...engine,
    invoke: async (name: string, input: unknown) =>
      name === 'http.status' ? { ok: true, value: await status() } : engine.invoke(name, input),
    async close() {
      closed = true;
      await status();
      await engine.close();
    },
  };
}
