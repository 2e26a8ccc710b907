import type { Api, Transport } from '../protocol/api';
import { ProblemError } from './problem';

export function apiOver(transport: Transport): Api {
  return {
    async call(name, input) {
      const result = await transport.invoke(name, input);
      if (!result.ok) throw new ProblemError(result.problem);
      return result.value as never;
    },
    subscribe: (listener) => transport.subscribe(listener),
  };
}
