import { BookOpen, Import, LayoutTemplate, Sparkles, WandSparkles, Workflow } from 'lucide-react';
import type { ReactElement } from 'react';
import { setDraft } from '../../entities/chat/store';
import { NEW_TEAM_NAME, openAskTeam } from '../../entities/navigation/open-team';
import { STARTER } from '../../entities/team/presets';
import { editTeam } from '../../entities/team/store';
import { showDialog, showStart } from '../../entities/window/dialogs';
import { Button } from '../../ui/controls/button';
import { Empty } from '../../ui/states';

function addStarterTeam(): void {
  const { name, request, ...members } = STARTER;
  editTeam((team) => ({ ...team, ...members, name: team.name.startsWith(NEW_TEAM_NAME) ? name : team.name }));
  setDraft(request);
}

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
        <Button look="quiet" Icon={BookOpen} onClick={() => openAskTeam()}>
          No model yet? Ask the docs
        </Button>
      </Empty>
    </div>
  );
}
