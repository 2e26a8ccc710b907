// The empty, loading and error states that every pane shares.
import type { Problem } from '@protocol/problem';
import { CircleAlert, LoaderCircle, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { CopyButton } from './button';
import { type Tone, toned } from './tone';

interface EmptyProps {
  Icon: LucideIcon;
  title: string;
  text?: string;
  children?: ReactNode;
}

export function Empty({ Icon, title, text, children }: EmptyProps): ReactElement {
  return (
    <div className="empty">
      <Icon />
      <h2>{title}</h2>
      {text && <p>{text}</p>}
      {children}
    </div>
  );
}

export function Loading(): ReactElement {
  return (
    <output className="loading row faint">
      <LoaderCircle className="spin" /> Loading
    </output>
  );
}

interface CalloutProps extends Pick<Problem, 'message' | 'hint' | 'command'> {
  tone?: Tone;
  Icon?: LucideIcon;
  /** A strip across the window. */
  banner?: boolean;
  /** The actions that mend it. */
  children?: ReactNode;
}

/** Takes a `Problem` as it is. */
export function Callout({
  message,
  hint,
  command,
  tone = 'red',
  Icon,
  banner,
  children,
}: CalloutProps): ReactElement {
  const Sign = Icon ?? (tone === 'red' ? CircleAlert : TriangleAlert);
  return (
    <div
      role={tone === 'red' ? 'alert' : 'status'}
      className={banner ? 'callout banner' : 'callout'}
      style={toned(tone)}
    >
      <Sign />
      <div className="callout-body">
        <div>
          <strong>{message}</strong>
          {hint && <p>{hint}</p>}
        </div>
        {command && (
          <div className="command">
            <code className="grow">{command}</code>
            <CopyButton label="Copy command" text={() => command} />
          </div>
        )}
        {children && <div className="row">{children}</div>}
      </div>
    </div>
  );
}
