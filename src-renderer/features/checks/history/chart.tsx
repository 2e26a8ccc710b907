import type { ReactElement } from 'react';
import { intervalInWords, modelsInWords, percent, tallyInWords } from '@domain/scores/words';
import type { Score } from '@protocol/views/scores';

const LINES = [0, 0.5, 1];

const fromTop = (share: number): string => `${100 - share * 100}%`;

/** Each score's pass rate in its interval, oldest first. The table beside it has the same figures. */
export function ScoreChart({ scores, picked }: { scores: Score[]; picked: number[] }): ReactElement {
  const across = (at: number): string => `${((at + 0.5) * 100) / scores.length}%`;
  return (
    <svg className="score-chart" aria-hidden>
      {LINES.map((share) => (
        <g key={share}>
          <line className="grid" x1="0" x2="100%" y1={fromTop(share)} y2={fromTop(share)} />
          <text x="-6" y={fromTop(share)}>
            {percent(share)}
          </text>
        </g>
      ))}
      {scores.map((score, at) => {
        const { score_id, passed, total, interval } = score;
        const x = across(at);
        return (
          <g key={score_id} className="score" data-picked={picked.includes(score_id)}>
            <title>{`${modelsInWords(score)}: ${tallyInWords(score)}, ${intervalInWords(score)}`}</title>
            <line x1={x} x2={x} y1={fromTop(interval[0])} y2={fromTop(interval[1])} />
            <circle cx={x} cy={fromTop(passed / total)} r="4" />
          </g>
        );
      })}
    </svg>
  );
}
