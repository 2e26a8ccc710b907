import type { Core } from '../../core';

export type Parts = Pick<
  Core,
  'store' | 'teams' | 'secrets' | 'agentSetup' | 'runs' | 'starter' | 'steering' | 'threads' | 'notices'
>;
