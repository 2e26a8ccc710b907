// Loaded with the first chart. It draws on a canvas, so no text of the data becomes markup.
import ChartJs, { type ChartConfiguration } from 'chart.js/auto';
import type { Chart } from '@protocol/views/chart';
import { palette } from '../../../ui/looks/palette';

const TONES = ['indigo', 'amber', 'teal', 'pink', 'blue', 'green', 'violet', 'red', 'slate'];
/** Series differ in more than their colour. */
const POINTS = ['circle', 'rect', 'triangle', 'rectRot', 'star', 'cross', 'crossRot', 'rectRounded'] as const;
const UPRIGHT = { bars: 12, labelChars: 60 };
const MARKED_POINTS = 40;
const TICK_CHARS = 24;

/** Gives the function that takes the chart away. */
export function draw(canvas: HTMLCanvasElement, { kind, columns, rows }: Chart): () => void {
  const colour = palette();
  const tones = TONES.map(colour);
  const [ink, line, panel] = ['ink-soft', 'line-strong', 'panel'].map(colour);
  const labels = rows.map(([label]) => String(label ?? '(empty)'));
  const [across = '', ...series] = columns;
  const lies = kind === 'bar' && (rows.length > UPRIGHT.bars || labels.join('').length > UPRIGHT.labelChars);

  const datasets = series.map((label, at) => ({
    label,
    data: rows.map((row) => (kind === 'scatter' ? { x: row[0], y: row[at + 1] } : row[at + 1])),
    backgroundColor: kind === 'pie' ? tones : tones[at],
    borderColor: kind === 'pie' ? panel : tones[at],
    borderWidth: kind === 'bar' ? 0 : 2,
    maxBarThickness: 48,
    pointStyle: POINTS[at],
    pointRadius: kind === 'line' && rows.length > MARKED_POINTS ? 0 : 3,
  }));
  const axis = (text: string | undefined) => ({
    title: { display: text !== undefined, text, color: ink },
    ticks: { color: ink },
    grid: { color: line },
    border: { color: line },
  });
  const tick = (at: number): string => labels[at]!.replace(new RegExp(`(?<=^.{${TICK_CHARS}}).+`, 'su'), '…');
  const ofLabels =
    kind === 'scatter'
      ? axis(across)
      : { ...axis(across), grid: { display: false }, ticks: { color: ink, autoSkip: !lies, callback: tick } };
  const ofValues = axis(series.length === 1 ? series[0] : undefined);

  ChartJs.defaults.font.family = getComputedStyle(canvas).fontFamily;
  const chart = new ChartJs(canvas, {
    type: kind,
    data: { labels: kind === 'scatter' ? undefined : labels, datasets },
    options: {
      animation: false,
      maintainAspectRatio: false,
      indexAxis: lies ? 'y' : 'x',
      interaction: { intersect: kind === 'pie', mode: 'nearest' },
      scales: kind === 'pie' ? {} : lies ? { x: ofValues, y: ofLabels } : { x: ofLabels, y: ofValues },
      plugins: {
        legend: {
          display: kind === 'pie' || series.length > 1,
          position: 'bottom',
          labels: { color: ink, usePointStyle: true },
        },
      },
    },
    plugins: [
      {
        // A saved picture needs a ground of its own.
        id: 'ground',
        beforeDraw({ ctx, width, height }) {
          ctx.fillStyle = panel ?? '';
          ctx.fillRect(0, 0, width, height);
        },
      },
    ],
  } as ChartConfiguration);
  return () => chart.destroy();
}
