import {
  CircleCheck,
  CircleX,
  Gauge,
  type LucideIcon,
  Repeat,
  RotateCw,
  Scissors,
  TimerOff,
  TriangleAlert,
  Unplug,
  UserX,
} from 'lucide-react';
import type { ReactElement } from 'react';
import type { Diagnosis, Finding, TimeShare } from '@protocol/views/trace';
import { MendButton } from '../../../entities/window/problem-callout';
import { withLabels } from '../../../entities/window/problem-fields';
import { pick, useSelection } from '../../../entities/window/selection';
import { type Tone, toned } from '../../../ui/looks/tone';
import { fineDuration } from '../../../ui/text/format';
import './diagnosis.css';

const ICONS: Record<Finding['kind'], LucideIcon> = {
  failed: CircleX,
  limit: Gauge,
  loop: Repeat,
  shortened: Scissors,
  retries: RotateCw,
  died: Unplug,
  timeout: TimerOff,
  errors: CircleX,
  warning: TriangleAlert,
  never_asked: UserX,
};
const TONES: Record<TimeShare['kind'], Tone> = {
  model: 'violet',
  skill: 'teal',
  slot: 'amber',
  person: 'blue',
  paused: 'slate',
  other: 'slate',
};
const MOST_SHARES = 12;

export function DiagnosisView({
  runId,
  diagnosis: { findings, time },
  live,
}: {
  runId: string;
  diagnosis: Diagnosis;
  live: boolean;
}): ReactElement {
  const picked = useSelection((store) => store.picked?.seq);
  return (
    <section className="diagnosis" aria-label="Diagnosis">
      <ul aria-label="Findings">
        {findings.length === 0 && (
          <li style={toned('green')}>
            <CircleCheck className="sign" />
            <div>
              <h3>{live ? 'Nothing has gone wrong so far.' : 'Nothing went wrong.'}</h3>
              <p>No loop, retry, failure, time-out or shortened context.</p>
            </div>
          </li>
        )}
        {findings.map(({ kind, level, code, text, hint, evidence }, at) => {
          const Icon = ICONS[kind];
          return (
            <li key={at} style={toned(kind === 'failed' ? 'red' : level === 'problem' ? 'amber' : 'slate')}>
              <Icon className="sign" aria-label={level === 'problem' ? 'Problem' : 'Note'} />
              <div>
                <h3>{withLabels(text, code)}</h3>
                {hint && <p>{withLabels(hint, code)}</p>}
                <div className="evidence">
                  <MendButton code={code} />
                  {evidence.map(({ seq, label }) => (
                    <button
                      key={seq}
                      type="button"
                      className="clip"
                      aria-pressed={seq === picked}
                      onClick={() => pick({ runId, seq })}
                    >
                      {label}
                    </button>
                  ))}
                </div>
              </div>
            </li>
          );
        })}
      </ul>
      <section className="time-shares" aria-label="Where the time went">
        <h3>{time.text}</h3>
        {time.shares.slice(0, MOST_SHARES).map(({ kind, label, milliseconds, seq }) => (
          <button
            key={label}
            type="button"
            className="row"
            title="Show the longest"
            style={toned(TONES[kind])}
            onClick={() => pick({ runId, seq })}
          >
            <span className="time-bar" style={{ width: `${(100 * milliseconds) / time.milliseconds}%` }} />
            <span className="clip grow time-label">{label}</span>
            <span className="trace-number">{fineDuration(milliseconds)}</span>
          </button>
        ))}
        <p>Along the critical path: work that ran beside it is not counted.</p>
      </section>
    </section>
  );
}
