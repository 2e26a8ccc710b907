import { Download } from 'lucide-react';
import { type ReactElement, memo, useEffect, useRef } from 'react';
import { withoutAttachmentFolder } from '@domain/files/attached';
import type { RunState } from '@domain/run/run-state';
import { DRAW_CHART } from '@protocol/team/skill';
import { Chart } from '@protocol/views/chart';
import { useSettings } from '../../../entities/settings/store';
import { IconButton } from '../../../ui/controls/button';
import { saveFile } from '../../../ui/controls/files';
import { Fold } from '../../../ui/controls/fold';
import { orToast } from '../../../ui/overlays/toasts';
import { TableHead } from '../../../ui/table-head';
import './charts.css';

const HEIGHT = { least: 240, perBar: 18, axis: 60 };

function Figure({ chart }: { chart: Chart }): ReactElement {
  const { kind, title, source, columns, rows, notes } = chart;
  const canvas = useRef<HTMLCanvasElement>(null);
  const theme = useSettings((store) => store.theme);

  useEffect(() => {
    const done = new AbortController();
    let remove: (() => void) | undefined;
    async function show(): Promise<void> {
      const { draw } = await import('./draw');
      if (done.signal.aborted || !canvas.current) return;
      remove?.();
      remove = draw(canvas.current, chart);
    }
    void orToast(show());
    if (theme === 'system')
      matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => void orToast(show()), done);
    return () => {
      done.abort();
      remove?.();
    };
  }, [chart, theme]);

  const height = Math.max(HEIGHT.least, kind === 'bar' ? rows.length * HEIGHT.perBar + HEIGHT.axis : 0);
  return (
    <figure className="card chart stack box" aria-label={title}>
      <header className="row">
        <h3 className="grow">{title}</h3>
        <IconButton
          label="Save as a picture"
          Icon={Download}
          onClick={() => canvas.current?.toBlob((blob) => blob && saveFile('chart.png', blob))}
        />
      </header>
      <div className="chart-area" style={{ height }}>
        <canvas ref={canvas} aria-hidden />
      </div>
      {notes.map((note) => (
        <p key={note} className="field-note">
          {note}
        </p>
      ))}
      <Fold summary={<span className="faint clip">The figures, from {withoutAttachmentFolder(source)}</span>}>
        <table className="data-table">
          <TableHead columns={columns} />
          <tbody>
            {rows.map((row, at) => (
              <tr key={at}>
                {row.map((value, column) => (
                  <td key={column}>{value}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Fold>
    </figure>
  );
}

/** A skill of the user's own may have the name, and give anything. */
const Result = memo(function Result({ result }: { result: unknown }): ReactElement | undefined {
  const chart = Chart.safeParse(Object(result).chart).data;
  return chart && <Figure chart={chart} />;
});

/** The charts that the run's agents drew. */
export function Charts({ state }: { state: RunState }): ReactElement[] {
  return [...state.tasks.values()].flatMap(({ steps }) =>
    [...steps.values()].flatMap(({ seq, input, outcome }) =>
      input?.kind === 'tool' && input.name === DRAW_CHART && outcome?.kind === 'result'
        ? [<Result key={seq} result={outcome.result} />]
        : [],
    ),
  );
}
