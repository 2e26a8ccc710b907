import { Cloud } from 'lucide-react';
import { type ReactElement, useEffect, useEffectEvent, useState } from 'react';
import type { HostedNotice as Notice } from '@protocol/commands/privacy';
import { api } from '../../bridge/api';
import { useChatChoices } from '../../entities/chat/choices';
import { useChat } from '../../entities/chat/store';
import { useSettings } from '../../entities/settings/store';
import { useTeam } from '../../entities/team/store';
import { Button } from '../../ui/controls/button';
import { orToast } from '../../ui/overlays/toasts';
import { Callout } from '../../ui/states';

/** Stands above the message box until it is dismissed, or a message is sent under it. */
export function HostedNotice(): ReactElement | null {
  const file = useTeam((store) => store.file);
  const defaults = useSettings((store) => store.default_model);
  const [found, setFound] = useState<{ path: string; notice: Notice | null }>();
  const team_path = file?.trusted ? file.path : undefined;
  const workspace = useChatChoices().folder;
  const revision = file?.revision;

  useEffect(() => {
    if (!team_path || !workspace) return undefined;
    let wanted = true;
    // A team that cannot run has a banner of its own.
    void api
      .call('privacy.notice', { team_path, workspace })
      .catch(() => null)
      .then((notice) => wanted && setFound({ path: team_path, notice }));
    return () => void (wanted = false);
  }, [team_path, workspace, revision, defaults]);

  const notice = found && found.path === team_path ? found.notice : null;
  function dismiss(): void {
    if (!notice || !team_path || !workspace) return;
    setFound(undefined);
    void orToast(api.call('privacy.notice', { team_path, workspace, told: true }));
  }
  const onSend = useEffectEvent(dismiss);
  useEffect(() => useChat.subscribe(({ sending }) => sending && onSend()), []);

  if (!notice) return null;
  return (
    <Callout {...notice} tone="amber" Icon={Cloud}>
      <Button onClick={dismiss}>Got it</Button>
    </Callout>
  );
}
