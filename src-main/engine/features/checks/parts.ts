import type { Api } from '../../../protocol/api';
import type { Core } from '../../core';
import type { Copies } from '../changes';

export interface Parts extends Pick<
  Core,
  | 'home'
  | 'buildFolder'
  | 'store'
  | 'teams'
  | 'secrets'
  | 'agentSetup'
  | 'agents'
  | 'modelSlots'
  | 'runs'
  | 'starter'
  | 'notices'
  | 'threads'
> {
  api: Api;
  copies: Copies;
}
