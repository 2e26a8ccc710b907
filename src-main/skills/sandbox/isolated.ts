// The user's own skills and MCP servers run unconfined, except that they can be kept from where secrets are held.
import { join } from 'node:path';
import { SECRETS_FILE, type SkillSetup } from '../../protocol/team/skill';
import { restricted } from './restrictions';
import { probeSandbox } from './shell';

export type Isolation = Pick<SkillSetup, 'isolated' | 'data_folder'>;

/** A probe starts a sandbox, so only its lack is looked into again. */
let hasBubblewrap = false;

/**
 * The start of a command line that sees neither the stored secrets nor another process, whose environment or memory
 * may hold one. It is empty where that is not asked for, or there is no bubblewrap: seatbelt does not nest, and would
 * break a program's own sandbox.
 */
export async function isolating(
  { isolated, data_folder }: Isolation,
  folder = process.cwd(),
): Promise<string[]> {
  if (!isolated || !(hasBubblewrap ||= (await probeSandbox()) === 'bubblewrap')) return [];
  return restricted('bubblewrap', [{ path: join(data_folder, SECRETS_FILE), access: 'none' }], folder);
}
