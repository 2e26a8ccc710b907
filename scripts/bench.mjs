// Runs the benchmarks whose files match the arguments, or with none those of the table in docs/benchmarks.md.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import spawn from 'cross-spawn';

const PEERS = join(import.meta.dirname, '..', 'bench', 'peers');
const filters = process.argv.length > 2 ? process.argv.slice(2) : ['bench/table/'];

/** @type {(program: string, args: string[], cwd?: string) => void} */
function run(program, args, cwd) {
  const { status } = spawn.sync(program, args, { cwd, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

const needsPeers = filters.some((filter) => 'bench/table/delegation.bench.ts'.includes(filter));
// npm writes this file last, so an install that broke off is made again.
if (needsPeers && !existsSync(join(PEERS, 'node_modules', '.package-lock.json')))
  run('npm', ['ci', '--no-audit', '--no-fund'], PEERS);
run('vitest', ['run', '--project', 'bench', '--reporter', 'verbose', ...filters]);
