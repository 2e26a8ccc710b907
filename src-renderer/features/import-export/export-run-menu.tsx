import {
  Braces,
  Copy,
  Download,
  FileCode,
  GitFork,
  LoaderCircle,
  type LucideIcon,
  Waypoints,
} from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { RunSummary } from '@protocol/events/events';
import type { TraceFormat } from '@protocol/views/trace-format';
import { Button } from '../../ui/controls/button';
import { Menu, MenuItem, MenuLine, MenuNote } from '../../ui/overlays/menu';
import { orToast, toast } from '../../ui/overlays/toasts';
import { copyTrace, saveTrace } from './trace-files';

const CHOICES: { label: string; detail: string; Icon: LucideIcon; format: TraceFormat; content?: boolean }[] =
  [
    { label: 'Web page', detail: 'One file to send', Icon: FileCode, format: 'html' },
    { label: 'Events', detail: 'Opens in Muster', Icon: Braces, format: 'events' },
    { label: 'Mermaid', detail: 'Sequence diagram', Icon: GitFork, format: 'mermaid' },
    { label: 'OTLP', detail: 'Times and tokens', Icon: Waypoints, format: 'otlp' },
    { label: 'OTLP with content', detail: 'Prompts too', Icon: Waypoints, format: 'otlp', content: true },
  ];

export function ExportMenu({ run: { run_id } }: { run: RunSummary }): ReactElement {
  const [busy, setBusy] = useState(false);
  async function work(doing: Promise<void>, done?: string): Promise<void> {
    setBusy(true);
    if ((await orToast(doing)) && done) toast({ text: done });
    setBusy(false);
  }
  return (
    <Menu
      align="end"
      trigger={
        <Button look="quiet" className="icon" aria-label="Export run" title="Export run" aria-busy={busy}>
          {busy ? <LoaderCircle className="spin" /> : <Download />}
        </Button>
      }
    >
      <MenuNote>Export this run, without its secrets</MenuNote>
      {CHOICES.map(({ label, detail, Icon, ...wanted }) => (
        <MenuItem
          key={label}
          icon={<Icon />}
          label={label}
          detail={detail}
          disabled={busy}
          onSelect={() => void work(saveTrace({ run_id, ...wanted }))}
        />
      ))}
      <MenuLine />
      <MenuItem
        icon={<Copy />}
        label="Copy as Mermaid"
        disabled={busy}
        onSelect={() => void work(copyTrace({ run_id, format: 'mermaid' }), 'The diagram is copied.')}
      />
    </Menu>
  );
}
