// Failures, in the shape that OpenAI's clients read.
import type { Response } from 'express';
import { describeProblem, toProblem } from '../../domain/problem';
import type { Problem } from '../../protocol/problem';
import { Refusal } from '../../rpc/http-listener';

export class ApiError extends Refusal {
  constructor(
    status: number,
    readonly code: string,
    message: string,
    readonly param: string | null = null,
  ) {
    super(status, message);
  }
}

const STATUS_OF_PROBLEM: Record<string, number> = {
  bad_input: 400,
  not_found: 404,
  too_large: 413,
  duplicate_id: 422,
  limit_reached: 429,
  internal: 500,
};

const CODE_OF_STATUS: Record<number, string> = {
  400: 'bad_input',
  401: 'invalid_api_key',
  403: 'not_permitted',
  404: 'not_found',
  405: 'method_not_allowed',
  413: 'too_large',
  429: 'rate_limit_exceeded',
};

/** A run that failed may have had effects, so no client should send it again by itself. */
export class RunFailure extends ApiError {
  constructor(cause: Problem, status = cause.code.startsWith('model_') ? 502 : 500) {
    const isTooLong = cause.code === 'context_overflow';
    super(
      isTooLong ? 400 : status,
      isTooLong ? 'context_length_exceeded' : cause.code,
      describeProblem(cause),
    );
  }
}

function asApiError(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  if (error instanceof Refusal)
    return new ApiError(error.status, CODE_OF_STATUS[error.status] ?? 'refused', error.message);
  if (error instanceof URIError) return new ApiError(400, 'bad_input', 'The path is not valid.');
  const cause = toProblem(error);
  return new ApiError(STATUS_OF_PROBLEM[cause.code] ?? 503, cause.code, describeProblem(cause));
}

export function sendError(response: Response, error: unknown): void {
  const { status, code, message, param } = asApiError(error);
  const type = status >= 500 ? 'server_error' : status === 429 ? 'rate_limit_error' : 'invalid_request_error';
  const body = { error: { message, type, param, code } };
  if (response.headersSent) return void response.end(`data: ${JSON.stringify(body)}\n\n`);
  if (status === 401) response.set('WWW-Authenticate', 'Bearer');
  if (status === 429) response.set('Retry-After', code === 'limit_reached' ? '5' : '60');
  if (error instanceof RunFailure) response.set('X-Should-Retry', 'false');
  response.status(status).json(body);
}
