// A problem as the window says it: by the field that the user sees, and with a way to that field.
import { SlidersHorizontal } from 'lucide-react';
import type { ComponentProps, ReactElement } from 'react';
import type { Problem } from '@protocol/problem';
import { Button } from '../../ui/controls/button';
import { Callout } from '../../ui/states';
import { showSettings } from './dialogs';
import { type Place, placeOf, withLabels } from './problem-fields';
import { showTeamSection } from './selection';

const SHOW: Record<Place, () => void> = {
  Limits: () => showTeamSection('Limits of a run'),
  'Spending limit': () => showTeamSection('Outside agents'),
  'Model settings': () => showSettings('models'),
};

/** Leads to the settings in which a problem with this code is mended. */
export function MendButton({ code }: { code: string | undefined }): ReactElement | null {
  const place = placeOf(code);
  return place ? (
    <Button Icon={SlidersHorizontal} onClick={SHOW[place]}>
      {place}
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
    <Callout {...callout} message={withLabels(message, code)} hint={withLabels(hint, code)}>
      {children}
      <MendButton code={code} />
    </Callout>
  );
}
