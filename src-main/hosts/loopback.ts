// What the hosts that serve HTTP on this machine share.
import { createHash, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fail, toProblem } from '../domain/problem';

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
export const isSameSecret = (a: string, b: string): boolean => timingSafeEqual(digest(a), digest(b));

/** Gives the port. `hint` says what to do if it is taken. */
export async function listenOnLoopback(server: Server, port: number, hint: string): Promise<number> {
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error: unknown) =>
    fail('bad_input', `Cannot listen on port ${port}: ${toProblem(error).message}.`, { hint }),
  );
  return (server.address() as AddressInfo).port;
}
