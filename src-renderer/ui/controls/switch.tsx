import type { ReactElement } from 'react';
import { reporting } from '../overlays/toasts';

interface SwitchProps {
  label: string;
  on: boolean;
  /** It may be async. If it rejects, the problem is shown. */
  onChange: (on: boolean) => unknown;
}

/** For what takes effect at once. */
export function Switch({ label, on, onChange }: SwitchProps): ReactElement {
  return (
    <button
      type="button"
      role="switch"
      className="switch"
      aria-label={label}
      aria-checked={on}
      onClick={reporting(() => onChange(!on))}
    >
      {on ? 'On' : 'Off'}
    </button>
  );
}
