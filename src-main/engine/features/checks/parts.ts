import type { Core } from '../../core';
import type { Copies } from '../changes';

export interface Parts extends Pick<
  Core,
  'home' | 'store' | 'teams' | 'secrets' | 'runs' | 'starter' | 'steering' | 'notices' | 'cancellations'
> {
  copies: Copies;
}
