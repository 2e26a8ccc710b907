import { Brain } from 'lucide-react';
import type { ReactElement } from 'react';
import { memoryChangesOf } from '@domain/features/memory/access';
import type { RunState } from '@domain/run/run-state';
import { showSettings } from '../../../entities/window/dialogs';
import { Button } from '../../../ui/controls/button';
import { Chip } from '../../../ui/looks/patterns';
import { revealed } from '../../../ui/text/verbatim-text';

/** Each note that the run kept or deleted. */
export function MemoryChanges({ state }: { state: RunState }): ReactElement[] {
  return memoryChangesOf(state).map(({ seq, change, text }) => (
    <section key={seq} className="card row box" role="group" aria-label="Change to the memory">
      <Chip label={change === 'added' ? 'Remembered' : 'Forgotten'} Icon={Brain} tone="violet" />
      <p className="plain-text grow">{revealed(text)}</p>
      <Button onClick={() => showSettings('memory')}>Memory…</Button>
    </section>
  ));
}
