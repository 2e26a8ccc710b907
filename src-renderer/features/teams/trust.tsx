import { ShieldAlert } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { TeamDocument } from '@protocol/api';
import { useTeam } from '../../entities/team/store';
import { useUntrusted } from '../../entities/team/trust';
import { closeDialog, showDialog, useIsDialogOpen } from '../../entities/window/dialogs';
import { Button } from '../../ui/controls/button';
import { Dialog } from '../../ui/overlays/dialog';
import { orToast } from '../../ui/overlays/toasts';
import { Callout } from '../../ui/states';
import { FactList } from '../../ui/text/facts';
import { trustInnerTeam, trustTeam } from './actions';
import { usesOf } from './uses';

interface TrustProps {
  file: TeamDocument;
  /** Says why it is asked about. */
  leadIn?: string;
  onTrust: () => unknown;
  onClose: () => void;
}

const listed = (items: string[]): ReactNode =>
  items.length > 0 ? (
    items.map((item) => <code key={item}>{item}</code>)
  ) : (
    <span className="faint">None</span>
  );

function TrustDialog({ file, leadIn = '', onTrust, onClose }: TrustProps): ReactElement {
  return (
    <Dialog
      title={`Trust ${file.team.name}?`}
      description={`${leadIn}Its agents will start, and can use all that is listed here. Skills, MCP servers and coding agents run code on this machine.`}
      action={{ label: 'Trust this team', run: onTrust }}
      onClose={onClose}
    >
      <FactList
        className="uses box"
        facts={usesOf(file).map(([heading, items]) => [heading, listed(items)])}
      />
    </Dialog>
  );
}

export function TrustBanner(): ReactElement | null {
  const file = useTeam((store) => store.file);
  const asking = useIsDialogOpen('trust');
  const inner = useUntrusted((store) => store.inner);
  if (inner)
    return (
      <TrustDialog
        file={inner}
        leadIn="This team uses it as a node. "
        onTrust={() => trustInnerTeam(inner)}
        onClose={() => useUntrusted.setState({ inner: undefined })}
      />
    );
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
        <TrustDialog
          file={file}
          onTrust={() => void orToast(trustTeam(file.revision))}
          onClose={closeDialog}
        />
      )}
    </>
  );
}
