// The cache of compiled code serves only what is loaded after it is turned on, so this file loads little else.
import { existsSync } from 'node:fs';
import module from 'node:module';
import { codeCacheIn } from '../../disk/code-cache';
import { dataFolder } from '../home';

// Electron's Node has it, and Node 20, whose types these are, does not.
const { enableCompileCache } = module as { enableCompileCache?: (folder: string) => unknown };
// The first launch is left to make the data folder, which only its owner may read.
if (existsSync(dataFolder())) enableCompileCache?.(codeCacheIn(dataFolder()));

(await import('./main')).main(import.meta.dirname);
