import { homedir } from 'node:os';
import { join } from 'node:path';

/** What the tests download is kept here from one run to the next. */
export const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'muster-test');
