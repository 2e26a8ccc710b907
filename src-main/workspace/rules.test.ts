import { expect, test } from 'vitest';
import { hasCommandName } from './guards/command-files';
import { hasSecretContent, hasSecretName } from './guards/secret-files';

const list = (text: string) => text.trim().split(/\s+/);

test('secret files are known by their names', () => {
  const secret =
    list(`.env .ENV .env.local api/.env.production .env-old prod.env .env. .envrc id_rsa keys/id_ed25519
    server.key privkey.pem a.p12 .netrc .aws/credentials credentials.json secrets.yaml secrets/db_password
    client_secret_12.json terraform.tfstate .git-credentials .env:stream`);
  const plain =
    list(`.env.example .env.sample .env.local.template example.env.dist id_rsa.pub cert.pem fullchain.pem
    environment.ts .env/lib/site.py secrets.py secrets/index.ts keys.md credentials.test.ts notes.txt`);
  expect(secret.filter((name) => !hasSecretName(name))).toEqual([]);
  expect(plain.filter(hasSecretName)).toEqual([]);
});

test('and by their content', () => {
  const holds = (name: string, text: string, encoding?: 'utf16le') =>
    hasSecretContent(name, Buffer.from(text, encoding));
  const header = ['-----BEGIN', 'PRIVATE KEY-----'].join(' ');
  const key = `${header}\r\n${'bWFkZS11cA'.repeat(3)}\r\n`;
  expect([
    holds('deploy', key),
    holds('a.txt', key, 'utf16le'),
    holds('a.json', JSON.stringify({ key })),
  ]).toEqual([true, true, true]);
  expect(holds('.npmrc', '//npm.example/:_authToken=made-up')).toBe(true);
  expect(holds('.git/config', 'url = https://me:made-up@git.example/a')).toBe(true);
  expect(holds('.npmrc', 'fund=false\n//npm.example/:_authToken=${TOKEN}')).toBe(false);
  expect(holds('manual.md', `A key begins with ${header} and goes on.`)).toBe(false);
});

test('files with commands in them are known in any spelling', () => {
  const guarded =
    list(`.git/config .GIT/Hooks/pre-commit lib/.git lib/.git/config .git./config GIT~1/config .g\u200Cit/config
    .husky/pre-push .vscode/tasks.json app/.VSCode/settings.json a.code-workspace .idea/workspace.xml .envrc
    .claude/settings.json .mcp.json .cursor/mcp.json .zshrc .config/fish/config.fish .github/workflows/ci.yml
    .pre-commit-config.yaml Microsoft.PowerShell_profile.ps1`);
  const plain = list(
    '.gitignore .github/README.md src/git/config.ts hooks/use-team.ts tasks.json package.json my.profile',
  );
  expect(guarded.filter((name) => !hasCommandName(name))).toEqual([]);
  expect(plain.filter(hasCommandName)).toEqual([]);
});
