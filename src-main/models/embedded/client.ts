import { ProblemError, fail, toProblem, valueOf } from '../../domain/problem';
import { linesOf } from '../http/body';
import { send } from '../http/send';
import type { Endpoint, GatewayRequest, Line, Piece } from './wire';

/** One request to a gateway. */
export async function askGateway<T>(
  endpoint: Partial<Endpoint> & Pick<Endpoint, 'base_url'>,
  ask: GatewayRequest,
  signal?: AbortSignal,
  onPiece?: (piece: Piece) => void,
): Promise<T> {
  try {
    const init = { method: 'POST', body: JSON.stringify(ask), signal };
    const { body } = await send(endpoint, endpoint.base_url, init);
    for await (const lines of linesOf(body, Infinity)) {
      for (const line of lines.map((text) => JSON.parse(text) as Line)) {
        if ('result' in line) return valueOf(line.result) as T;
        onPiece?.(line.piece);
      }
    }
    throw new Error('the stream ended before the reply did');
  } catch (error) {
    if (error instanceof ProblemError) throw error;
    return fail('model_failed', `The embedded model's reply broke off: ${toProblem(error).message}`, {
      retryable: true,
    });
  }
}
