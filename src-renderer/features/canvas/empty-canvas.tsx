import { BookOpen, Import, LayoutTemplate, Sparkles, WandSparkles, Workflow } from 'lucide-react';
import type { ReactElement } from 'react';
import { showDialog } from '../../state/selection';
import { showStart } from '../../state/start';
import { openAskTeam } from '../../state/starter';
import { addStarterTeam } from '../../state/team-actions';
import { attempt } from '../../state/toasts';
import { Button } from '../../ui/button';
import { Empty } from '../../ui/states';

/** The ways to begin a team. */
export function EmptyCanvas(): ReactElement {
  return (
    <div className="canvas-empty">
      <Empty
        Icon={Workflow}
        title="Build your team"
        text="Drag agents here and wire who may ask whom, or begin with a team that is ready to run."
      >
        <Button look="primary" Icon={Sparkles} onClick={addStarterTeam}>
          Use the starter team
        </Button>
        <div className="row">
          <Button Icon={LayoutTemplate} onClick={() => showStart('templates')}>
            Templates…
          </Button>
          <Button Icon={WandSparkles} onClick={() => showStart('describe')}>
            Describe your team…
          </Button>
          <Button Icon={Import} onClick={() => showDialog('import')}>
            Import…
          </Button>
        </div>
        <Button look="quiet" Icon={BookOpen} onClick={() => void attempt(openAskTeam())}>
          No model yet? Ask the docs
        </Button>
      </Empty>
    </div>
  );
}
