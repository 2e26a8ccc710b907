// The fields that mend each kind of problem. The code decides, since a text may quote a server or the user.
import type { ProblemCode } from '@protocol/problem';
import type { Limits } from '@protocol/team/team';

export const LIMIT_LABELS: Record<keyof Limits, string> = {
  max_messages: 'Messages',
  max_tokens: 'Tokens',
  max_cost: 'Cost, in dollars',
  max_seconds: 'Seconds',
  max_skill_seconds: 'Skill seconds',
  max_rounds: 'Rounds per task',
  max_depth: 'Delegation depth',
  max_helpers: 'Helpers',
  max_helper_depth: 'Helper depth',
};

export const TUNING_LABELS = {
  context_tokens: 'Context tokens',
  max_reply_tokens: 'Tokens in a reply',
  max_silent_seconds: 'Seconds to wait for a silent model',
};

export type Place = 'Limits' | 'Spending limit' | 'Model settings';

interface Fields {
  place?: Place;
  /** By the team file's key. */
  labels: Record<string, string>;
}

const MODEL: Fields = { place: 'Model settings', labels: { ...TUNING_LABELS, tool_mode: 'Tool mode' } };

const BY_CODE = new Map<string, Fields>([
  ['limit_reached', { place: 'Limits', labels: LIMIT_LABELS }],
  ['no_price', { labels: { max_cost: LIMIT_LABELS.max_cost } }],
  ['timeout', { labels: { max_skill_seconds: LIMIT_LABELS.max_skill_seconds } }],
  ['spending_limit', { place: 'Spending limit', labels: { spending_limit: 'Spending limit' } }],
  ['context_overflow', MODEL],
  ['reply_cut', MODEL],
  ['acp_silent', { labels: TUNING_LABELS }],
  // Its hint is that of the teammate's own problem.
  ['teammate_failed', { labels: MODEL.labels }],
] satisfies [ProblemCode, Fields][]);

const fieldsOf = (code = ''): Fields | undefined => (code.startsWith('model_') ? MODEL : BY_CODE.get(code));

export const placeOf = (code: string | undefined): Place | undefined => fieldsOf(code)?.place;

/** The text of a problem with this code, with each of its keys called as its field is. */
export function withLabels(text: string, code: string | undefined): string {
  return Object.entries(fieldsOf(code)?.labels ?? {}).reduce(
    (said, [key, label]) => said.replaceAll(`limits.${key}`, key).replaceAll(key, `“${label}”`),
    text,
  );
}
