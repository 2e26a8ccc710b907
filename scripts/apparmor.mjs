// The AppArmor profile that Muster needs on Ubuntu 24.04. As a program, it prints the one for this checkout's Electron.
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

/** @type {(name: string, program: string) => string} */
export const profileFor = (
  name,
  program,
) => `# Ubuntu gives user namespaces only to programs whose profile allows them. Chromium's sandbox needs them, and so does
# bubblewrap. Agents run as this same program, and the bwrap that they start inherits this profile.
abi <abi/4.0>,
include <tunables/global>

profile ${name} ${JSON.stringify(program)} flags=(unconfined) {
  userns,
  include if exists <local/${name}>
}
`;

if (process.argv[1] === fileURLToPath(import.meta.url))
  process.stdout.write(profileFor('muster-checkout', String(createRequire(import.meta.url)('electron'))));
