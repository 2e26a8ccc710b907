import { resolve } from 'node:path';
import envPaths from 'env-paths';

/** The data folder, which the app and the CLI share. */
export function dataFolder(): string {
  return resolve(process.env.MUSTER_HOME || envPaths('muster', { suffix: '' }).data);
}
