import { ShieldAlert } from 'lucide-react';
import { Fragment, type ReactElement } from 'react';
import { useTeam } from '../../entities/team/store';
import { closeDialog, showDialog, useIsDialogOpen } from '../../entities/window/dialogs';
import { Button } from '../../ui/controls/button';
import { Dialog } from '../../ui/overlays/dialog';
import { attempt } from '../../ui/overlays/toasts';
import { Callout } from '../../ui/states';
import { trustTeam } from './actions';
import { usesOf } from './uses';

export function TrustBanner(): ReactElement | null {
  const file = useTeam((store) => store.file);
  const asking = useIsDialogOpen('trust');
  if (!file || file.trusted) return null;
  return (
    <>
      <Callout
        banner
        tone="amber"
        Icon={ShieldAlert}
        message="This team came from elsewhere. You can edit it, but it starts nothing until you trust it."
      >
        <Button onClick={() => showDialog('trust')}>Review and trust</Button>
      </Callout>
      {asking && (
        <Dialog
          title={`Trust ${file.team.name}?`}
          description="Its agents will start, and can use all that is listed here. Skills, MCP servers and coding agents run code on this machine."
          action={{ label: 'Trust this team', run: () => void attempt(trustTeam(file.revision)) }}
          onClose={closeDialog}
        >
          <dl className="uses box">
            {usesOf(file).map(([heading, items]) => (
              <Fragment key={heading}>
                <dt>{heading}</dt>
                <dd>
                  {items.length > 0 ? (
                    items.map((item) => <code key={item}>{item}</code>)
                  ) : (
                    <span className="faint">None</span>
                  )}
                </dd>
              </Fragment>
            ))}
          </dl>
        </Dialog>
      )}
    </>
  );
}
