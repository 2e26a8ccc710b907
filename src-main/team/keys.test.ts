import { expect, test } from 'vitest';
import { withoutKeys } from './keys';

test("Muster's own access keys and invitations are known by their shape, and names that begin alike are not", () => {
  const key = `muster_${Buffer.alloc(32, 'a key?>').toString('base64url')}`;
  const invitation = Buffer.from(JSON.stringify({ host: '127.0.0.1', secret_key: 'k'.repeat(80) }));
  const name = `muster_${'a_'.repeat(21)}a`;
  expect(withoutKeys(`Use ${key}, or muster join muster1_${invitation.toString('base64url')}; ${name}`)).toBe(
    `Use [secret], or muster join [secret]; ${name}`,
  );
});
