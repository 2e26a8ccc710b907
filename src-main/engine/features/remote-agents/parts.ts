import type { Core } from '../../core';
import type { Feature } from '../../feature';
import { NetworkRecords } from './records';

export interface Parts extends Pick<
  Core,
  'home' | 'store' | 'teams' | 'runs' | 'agents' | 'openTeam' | 'notices'
> {
  features: Feature[];
  records: NetworkRecords;
}
