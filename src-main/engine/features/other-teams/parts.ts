import type { Api } from '../../../protocol/api';
import type { Core } from '../../core';
import type { Selling } from '../payments/selling';

export interface Parts extends Pick<Core, 'store' | 'teams' | 'secrets' | 'runs' | 'starter' | 'notices'> {
  api: Api;
  selling: Selling;
}
