// npm runs this after an install in the checkout, before it packs, and when it installs Muster from a git URL.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (!existsSync('node_modules/electron-vite')) {
  console.error(
    'Muster cannot be built, as npm has not installed its build tools. In a checkout, run `npm ci`.\n' +
      'npm leaves them out of a global install from a git URL: run `npm pack URL`, and install the file that it makes.',
  );
  process.exit(1);
}

// The first `npx muster` in a checkout comes here too, and must not take the build from under an app that is open.
const isBuiltForNpx = process.env.npm_command === 'exec' && existsSync('out/main/cli.js');
if (!isBuiltForNpx) execSync('npm run build', { stdio: 'inherit' });
