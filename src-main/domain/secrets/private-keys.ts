import { PRIVATE_KEY } from '../../protocol/team/payments';

type Environment = Record<string, string | undefined>;

/** A wallet's key is known by its form, since any team may name its variable later. */
export const isPrivateKey = (value = ''): boolean => PRIVATE_KEY.test(value.trim());

/** For a process that the engine starts. One that needs a secret is sent it. */
export const withoutPrivateKeys = (environment: Environment): Environment =>
  Object.fromEntries(Object.entries(environment).filter(([, value]) => !isPrivateKey(value)));
