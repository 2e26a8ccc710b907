// One try at signing in: from the address for the browser, to the browser's return on loopback.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { ProblemError, fail, problem, resultOf } from '../../../domain/problem';
import { clipped } from '../../../domain/words/figures';
import type { Result } from '../../../protocol/problem';
import type { OAuthSettings } from '../../../protocol/team/team';
import { openListener } from '../../../rpc/http-listener';
import { type Authorization, type Credentials, authorize } from '../../../skills/mcp/oauth';

const WAIT_MINUTES = 10;
const CONNECTIONS = 16;

export interface SignInTry {
  url: string;
  outcome: Promise<Result<void>>;
  /** Resolves once its port is free. */
  cancel(): Promise<void>;
}

async function credentialsFrom(authorization: Authorization, query: URLSearchParams): Promise<Credentials> {
  const code = query.get('code');
  if (code) return authorization.finish(code, query.get('iss') ?? undefined);
  return fail(
    'sign_in_failed',
    `The server answered: ${clipped(query.get('error_description') ?? query.get('error') ?? 'nothing')}`,
  );
}

/** `keep` has the credentials before the browser is told that all is well. */
export async function beginSignIn(
  serverUrl: string,
  settings: OAuthSettings,
  keep: (credentials: Credentials) => Promise<void>,
): Promise<SignInTry> {
  let awaited: Authorization | undefined;
  let end!: (result: Result<void>) => void;
  const outcome = new Promise<Result<void>>((resolve) => (end = resolve));
  let isCancelled = false;

  async function serve({ url = '' }: IncomingMessage, response: ServerResponse): Promise<void> {
    const query = new URLSearchParams(url.slice(url.indexOf('?') + 1));
    const say = (status: number, text: string): ServerResponse =>
      response
        .writeHead(status, {
          'Content-Type': 'text/plain; charset=utf-8',
          'X-Content-Type-Options': 'nosniff',
        })
        .end(text);
    const authorization = awaited;
    // Any page can send the browser here, and must not be able to end the try.
    if (!authorization || query.get('state') !== authorization.state)
      return void say(400, 'Muster is not waiting for this sign-in.');
    awaited = undefined;
    const closed = new Promise((resolve) => response.once('close', resolve));
    const result = await resultOf(async () => {
      const credentials = await credentialsFrom(authorization, query);
      return isCancelled ? fail('cancelled', 'The sign-in was called off.') : keep(credentials);
    }, 'sign_in_failed');
    if (result.ok) say(200, 'You are signed in. Close this page, and go back to Muster.');
    else say(400, `Signing in failed. ${result.problem.message}`);
    await closed;
    end(result);
  }

  const listener = await openListener(
    (request, response) => void serve(request, response),
    { port: settings.port },
    CONNECTIONS,
  );
  const late = problem('timeout', `Nobody signed in within ${WAIT_MINUTES} minutes.`);
  const timer = setTimeout(() => end({ ok: false, problem: late }), WAIT_MINUTES * 60_000);
  const closed = outcome.then(() => (clearTimeout(timer), listener.close()));
  const cancel = (): Promise<void> => {
    isCancelled = true;
    end({ ok: false, problem: problem('cancelled', 'The sign-in was called off.') });
    return closed;
  };

  const begun = await resultOf(() => authorize(serverUrl, settings, `${listener.url}/callback`));
  if (!begun.ok) {
    await cancel();
    const hint = /registration/i.test(begun.problem.message)
      ? 'Register Muster with it, and give oauth.client_id.'
      : undefined;
    throw new ProblemError(
      problem('sign_in_failed', `Signing in cannot begin. ${clipped(begun.problem.message, 400)}`, { hint }),
    );
  }
  awaited = begun.value;
  return { url: awaited.url.href, outcome, cancel };
}
