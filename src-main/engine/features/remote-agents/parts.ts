import type { Core } from '../../core';
import { NetworkRecords } from './records';

export interface Parts extends Pick<
  Core,
  'home' | 'store' | 'teams' | 'runs' | 'agents' | 'openTeam' | 'notices'
> {
  records: NetworkRecords;
}
