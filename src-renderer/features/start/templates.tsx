import { WandSparkles } from 'lucide-react';
import type { ReactElement } from 'react';
import { TEMPLATES } from '@domain/team/templates';
import { showStart } from '../../entities/window/dialogs';
import { Button } from '../../ui/controls/button';
import { Sheet } from '../../ui/overlays/sheet';
import { attempt } from '../../ui/overlays/toasts';
import { beginWith } from './apply';
import { Diagram } from './diagram';

export function Templates(): ReactElement {
  const tools = (
    <>
      <span className="grow" />
      <Button look="quiet" Icon={WandSparkles} onClick={() => showStart('describe')}>
        Describe your own…
      </Button>
    </>
  );
  return (
    <Sheet title="Templates" wide tools={tools} onClose={() => showStart(null)}>
      <div className="templates pane-body">
        {TEMPLATES.map(({ id, summary, team }) => (
          <button
            key={id}
            type="button"
            className="template"
            onClick={() => {
              showStart(null);
              void attempt(beginWith(team));
            }}
          >
            <Diagram team={team} />
            <strong>{team.name}</strong>
            <span>{summary}</span>
            <q className="faint">{team.sample}</q>
          </button>
        ))}
      </div>
    </Sheet>
  );
}
