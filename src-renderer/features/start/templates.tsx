import { WandSparkles } from 'lucide-react';
import type { ReactElement } from 'react';
import { withInstalled } from '@domain/team/coding-agents';
import { TEMPLATES } from '@domain/team/templates';
import { api } from '../../bridge/api';
import { showStart } from '../../entities/window/dialogs';
import { Button } from '../../ui/controls/button';
import { Sheet } from '../../ui/overlays/sheet';
import { orToast } from '../../ui/overlays/toasts';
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
              void orToast(
                api
                  .call('coding_agent.installed', {})
                  .then((installed) => beginWith(withInstalled(team, installed))),
              );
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
