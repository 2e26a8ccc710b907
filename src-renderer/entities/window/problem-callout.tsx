// A problem as the window says it: by the field that the user sees, and with a way to that field.
import { SlidersHorizontal } from 'lucide-react';
import type { ComponentProps, ReactElement } from 'react';
import type { Problem } from '@protocol/problem';
import type { Limits } from '@protocol/team/team';
import { Button } from '../../ui/controls/button';
import { Callout } from '../../ui/states';
import { showSettings } from './dialogs';
import { showTeamSection } from './selection';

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

const LABELS = new Map(
  Object.entries({
    ...LIMIT_LABELS,
    ...TUNING_LABELS,
    tool_mode: 'Tool mode',
    spending_limit: 'Spending limit',
  }),
);
const KEY = new RegExp(`\\b(?:limits\\.|model\\.)?(${[...LABELS.keys()].join('|')})\\b`, 'g');

export const withLabels = (text: string): string =>
  text.replace(KEY, (_, key: string) => `“${LABELS.get(key)}”`);

/** Leads to the settings that a text names, or that a model's problem is mended in. */
export function MendButton({ text, code = '' }: { text: string; code?: string }): ReactElement | null {
  const keys = Array.from(text.matchAll(KEY), ([, key = '']) => key);
  const places: [applies: boolean, label: string, show: () => void][] = [
    [keys.some((key) => key in LIMIT_LABELS), 'Limits', () => showTeamSection('Limits of a run')],
    [keys.includes('spending_limit'), 'Spending limit', () => showTeamSection('Outside agents')],
    [
      keys.some((key) => key in TUNING_LABELS) || code.startsWith('model_'),
      'Model settings',
      () => showSettings('models'),
    ],
  ];
  const [, label, show] = places.find(([applies]) => applies) ?? [];
  return show ? (
    <Button Icon={SlidersHorizontal} onClick={show}>
      {label}
    </Button>
  ) : null;
}

export function ProblemCallout({
  children,
  code,
  ...callout
}: ComponentProps<typeof Callout> & Partial<Pick<Problem, 'code'>>): ReactElement {
  const { message, hint = '' } = callout;
  return (
    <Callout {...callout} message={withLabels(message)} hint={withLabels(hint)}>
      {children}
      <MendButton text={`${message} ${hint}`} code={code} />
    </Callout>
  );
}
