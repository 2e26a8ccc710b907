import type { Api } from '../../../protocol/api';
import type { Core } from '../../core';

export type Parts = Pick<
  Core,
  'store' | 'teams' | 'secrets' | 'agentSetup' | 'runs' | 'starter' | 'threads' | 'notices'
> & { api: Api };
