import type { Api } from '../../../protocol/api';
import type { Core } from '../../core';
import { SkillFolders } from '../skills/folders';

export interface Parts extends Pick<
  Core,
  'home' | 'shared' | 'store' | 'teams' | 'secrets' | 'agentSetup' | 'agents' | 'embedded' | 'threads'
> {
  skillFolders: SkillFolders;
  api: Api;
}
