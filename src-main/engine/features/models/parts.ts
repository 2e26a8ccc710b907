import type { Core } from '../../core';
import { Downloads } from './downloads';

export interface Parts extends Pick<Core, 'store' | 'teams' | 'agentSetup' | 'embedded' | 'notices'> {
  downloads: Downloads;
}
