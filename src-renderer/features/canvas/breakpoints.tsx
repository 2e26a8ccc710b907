import type { ReactElement } from 'react';
import type { Breakpoint } from '@protocol/events/debug';
import { toggleBreakpoint, useHasBreakpoint } from '../../entities/team/breakpoints';
import { Tip } from '../../ui/controls/button';
import './breakpoints.css';

/** Its agent or edge takes the keyboard's focus, and there B does the same. */
export function BreakpointDot({ point, name }: { point: Breakpoint; name: string }): ReactElement {
  const isSet = useHasBreakpoint(point);
  return (
    <Tip text={`${isSet ? 'Remove the' : 'Set a'} breakpoint (B)`}>
      <button
        type="button"
        tabIndex={-1}
        className="breakpoint nodrag nopan"
        aria-label={`Breakpoint on ${name}`}
        aria-pressed={isSet}
        onClick={(event) => {
          event.stopPropagation();
          toggleBreakpoint(point);
        }}
      />
    </Tip>
  );
}
