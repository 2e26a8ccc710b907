// The empty, loading and error states that every pane shares.
import { CircleAlert, LoaderCircle, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { Problem } from '@protocol/problem';
import { Button, CopyLine } from './controls/button';
import { type Tone, toned } from './looks/tone';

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
  /** Shown as the first action, "Try again". */
  onRetry?: () => void;
  /** The actions that fix it. */
  children?: ReactNode;
}

/** Takes a `Problem` as it is. */
export function Callout(props: CalloutProps): ReactElement {
  const { message, hint, command, tone = 'red', Icon, banner, onRetry, children } = props;
  const Sign = Icon ?? (tone === 'red' ? CircleAlert : TriangleAlert);
  return (
    <div
      role={tone === 'red' ? 'alert' : 'status'}
      className={banner ? 'callout banner' : 'callout'}
      style={toned(tone)}
    >
      <Sign className="sign" />
      <div className="callout-body">
        <div>
          <strong>{message}</strong>
          {hint && <p>{hint}</p>}
        </div>
        {command && <CopyLine text={command} />}
        {(onRetry || children) && (
          <div className="row">
            {onRetry && <Button onClick={() => onRetry()}>Try again</Button>}
            {children}
          </div>
        )}
      </div>
    </div>
  );
}

/** Stands for an answer that is not there: it is loading, or it has failed. */
export function Pending({ problem }: { problem?: Problem }): ReactElement {
  return problem ? <Callout {...problem} /> : <Loading />;
}

type FailureProps = Pick<EmptyProps, 'Icon' | 'title'> & Pick<CalloutProps, 'onRetry'> & { problem: Problem };

/** A problem that fills a pane. */
export function Failure({ problem, onRetry, ...empty }: FailureProps): ReactElement {
  return (
    <Empty {...empty}>
      <Callout {...problem} onRetry={onRetry} />
    </Empty>
  );
}
