import type { Api, Transport } from '../protocol/api';
import { valueOf } from './problem';

export function apiOver(transport: Transport): Api {
  return {
    call: async (name, input) => valueOf(await transport.invoke(name, input)) as never,
    subscribe: (listener) => transport.subscribe(listener),
  };
}
