import type { Api } from '../../../protocol/api';
import type { Core } from '../../core';

export interface Parts extends Pick<
  Core,
  'store' | 'teams' | 'starter' | 'runs' | 'agents' | 'agentSetup' | 'secrets' | 'notices' | 'threads'
> {
  api: Api;
}
