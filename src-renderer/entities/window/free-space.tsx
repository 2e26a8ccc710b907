import { HardDrive } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Problem } from '@protocol/problem';
import { Button } from '../../ui/controls/button';
import { showSettings } from './dialogs';

export const FREE_SPACE = { label: 'Free up space', run: (): void => showSettings('storage') };

export const isDiskFull = (problem: Problem | null | undefined): boolean => problem?.code === 'disk_full';

export function FreeSpaceButton(): ReactElement {
  return (
    <Button Icon={HardDrive} onClick={FREE_SPACE.run}>
      {FREE_SPACE.label}
    </Button>
  );
}
