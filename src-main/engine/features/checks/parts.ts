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
  | 'steering'
  | 'notices'
  | 'threads'
> {
  copies: Copies;
}
