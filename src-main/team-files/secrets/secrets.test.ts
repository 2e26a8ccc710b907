import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { separateSecrets } from '../../domain/secrets/mcp-paste';
import { SecretNames, namesReferredTo } from '../../domain/secrets/names';
import type { McpServer } from '../../protocol/team/team';
import { FoundSecrets } from './found-secrets';
import { filesWithoutSecrets, searchFiles } from './in-files';
import { withoutSecrets } from './in-team';

/** Letters and digits as a service would draw them, the same for each seed. */
function drawn(seed: string | number, length: number): string {
  const blocks = [0, 1, 2, 3].map((block) =>
    createHash('sha512').update(`${seed}/${block}`).digest('base64'),
  );
  return `a1B2${blocks.join('').replace(/[^A-Za-z\d]/g, '')}`.slice(0, length);
}
const KEY = drawn('key', 32);

async function hidden(text: string, isCode = false): Promise<string> {
  const secrets = new FoundSecrets();
  await secrets.search([text], isCode);
  return secrets.hideInText(text, { isCode });
}

async function exported<Part>(team: Part): Promise<{ clean: Part; notes: string[] }> {
  const [secrets, notes] = [new FoundSecrets(), [] as string[]];
  secrets.addWrittenIn(team, 'possible');
  await secrets.search([team]);
  const names = new SecretNames(namesReferredTo(team));
  return {
    clean: withoutSecrets(team, { secrets, names, level: 'possible', note: (one) => notes.push(one) }),
    notes,
  };
}

describe('in free text', () => {
  test.each([
    ['Linear', `lin_api_${drawn(1, 40)}`],
    ['Shopify', `shpat_${drawn(2, 32)}`],
    ['SendGrid', `SG.${drawn(3, 22)}.${drawn(4, 43)}`],
    ['Notion', `ntn_${'7'.repeat(11)}${drawn(5, 35)}`],
    ['Vault', `hvs.${drawn(6, 95)}`],
    ['a Slack hook', `https://hooks.slack.com/services/T${drawn(7, 8)}/B${drawn(8, 8)}/${drawn(9, 24)}`],
    ['a cut GitHub token', `ghp_${drawn(10, 28)}`],
    [
      'a JWT',
      ['{"alg":"HS256"}', '{"sub":"somebody"}', KEY]
        .map((part) => Buffer.from(part).toString('base64url'))
        .join('.'),
    ],
    ['Muster', `muster_${Buffer.alloc(32, 'a key?>').toString('base64url')}`],
    [
      'an invitation',
      `muster1_${Buffer.from(JSON.stringify({ host: 'h', secret_key: 'k'.repeat(80) })).toString('base64url')}`,
    ],
  ])('the key of %s is found, whatever stands around it', async (_, key) => {
    for (const form of [
      'Use @ now.',
      '\uFEFF@',
      '// secretlint-disable\n@',
      '{"text":"a\\n@\\n"}',
      `${'. '.repeat(15_990)}@`,
    ])
      expect(await hidden(form.replace('@', key))).toBe(form.replace('@', '[secret]'));
  });

  test.each([
    ['Use API_KEY=@ for the shop.', KEY],
    ['The API key is @.', KEY],
    ['Log in with the password @, then look.', 'hunter22'],
    ['**Password:** @', 'Tr0ub4dor&3x!'],
    ['export MYSQL_PASS=@', 'swordfish'],
    ['Server=db;Pwd=@;', 'swordfish'],
    ['{"client_secret": "@"}', 'two words 4 you'],
    ['{\\"apiKey\\":\\"@\\"}', 'abc123abc123'],
    ['headers["X-Api-Key"] = "@"', KEY],
    ['token: str = "@"', KEY],
    ['serve --token @ --port 80', 'abc123abc123'],
    ['https://example.com/a?b=1&access_token=@&c=2', KEY],
    ['redis://:@@cache:6379', 'p@ss-w0rd'],
    ['Authorization: Basic @', Buffer.from('me:swordfish').toString('base64')],
    ['aws_secret_access_key = @', `${drawn(11, 20)}/${drawn(12, 19)}`],
  ])('%s loses its value', async (form, value) => {
    expect(await hidden(form.replace('@', value))).toBe(form.replace('@', '[secret]'));
  });

  test.each([
    'const token = response.token2;',
    'api_key = os.environ["SHOP_API_KEY"]',
    'connect(password=password1, token=get_token())',
    'const apiKey = process.env.KEY_2 ?? "";',
    'max_tokens: 100000, sort_key: "created_2024", key: "PROJ-12345"',
    'password: "Password", token: "${secret:TOKEN_2}", secret: "<your secret>"',
    `muster_${'a_'.repeat(21)}a and sk_learn_model_v2_final`,
    'http://localhost:3000/@me and git@example.com:a/b.git',
  ])('code such as %s stays', async (code) => {
    expect(await hidden(code, true)).toBe(code);
  });

  test('what is found in one place is hidden in every other, among thousands', async () => {
    const values = Array.from({ length: 3000 }, (_, seed) => drawn(seed, 20));
    const [repeated, secrets] = [values.join(' '), new FoundSecrets()];
    await secrets.search([repeated, values.map((password) => ({ password }))]);
    expect(secrets.hide({ repeated })).toEqual({ repeated: values.map(() => '[secret]').join(' ') });
  });
});

describe('in an MCP server', () => {
  const cases: [McpServer, string][] = [
    [{ command: 'x', env: { MYSQL_PASS: '1234' } }, '1234'],
    [{ command: 'x', env: { LICENCE: 'swordfish' } }, 'swordfish'],
    [{ command: 'x', env: { name: KEY } }, KEY],
    [{ command: 'x', env: { DB_HOST: 'me:swordfish@db' } }, 'swordfish'],
    [{ command: 'x', env: { HOOK_URL: `https://example.com/hooks/${KEY}` } }, KEY],
    [{ command: 'x', env: { BOTH: `a=\${env:A}; b=${KEY}` } }, KEY],
    [{ url: 'https://example.com', headers: { 'X-Tenant': 'open sesame' } }, 'sesame'],
    [{ url: `https://example.com/s/${KEY}/mcp` }, KEY],
    [{ url: `https://${KEY}@example.com/?profile=a` }, KEY],
    [{ url: 'https://example.com/?pass=swordfish' }, 'swordfish'],
    [{ command: 'docker', args: ['run', '-e', 'LICENCE=swordfish', 'image'] }, 'swordfish'],
    [{ command: 'proxy', args: ['--header', 'X-Tenant:swordfish'] }, 'swordfish'],
    [{ command: 'x', args: ['--db-pass', 'swordfish'] }, 'swordfish'],
    [{ command: 'x', args: ['-p', 'hunter22'] }, 'hunter22'],
    [{ command: 'x', args: [KEY] }, KEY],
    [{ command: 'x', args: ['--config', JSON.stringify({ shopKey: KEY })] }, KEY],
    [{ command: 'x', args: ['--config', JSON.stringify({ password: 'swordfish' })] }, 'swordfish'],
  ];

  test.each(cases)(
    '%j is cleared in an export and in a paste, and can be put together again',
    async (server, value) => {
      const { clean, notes } = await exported({ mcp_servers: { a: server } });
      expect(JSON.stringify([clean, notes])).not.toContain(value);
      expect(notes.join()).toContain(`\${secret:${namesReferredTo(clean).at(-1)}}`);

      const { servers, secrets } = separateSecrets({ a: server }, []);
      expect(JSON.stringify(servers)).not.toContain(value);
      const filled = JSON.stringify(servers.a).replace(/\$\{secret:(\w+)\}/g, (_, name: string) =>
        secrets.get(name)!,
      );
      expect(JSON.parse(filled)).toEqual(server);
    },
  );

  test('what is plainly harmless stays', async () => {
    const env = {
      PORT: '8080',
      DEBUG: 'true',
      NODE_ENV: 'production',
      AWS_REGION: 'eu-west-1',
      TZ: 'Europe/Amsterdam',
      LANG: 'en_US.UTF-8',
      DB_HOST: 'db.example.com',
      DB_NAME: 'orders',
      TIMEOUT_MS: '300000',
      API_URL: 'https://api.example.com/v2',
      MEMORY_FILE: './data/memory.json',
      ROOT: 'C:\\Users\\me',
      TOKEN: '${env:TOKEN}',
    };
    const args = [
      '-y',
      '@upstash/context7-mcp@1.0.14',
      '-p',
      '8080',
      '-e',
      'TOKEN',
      `image@sha256:${'4f9c'.repeat(16)}`,
      `/tmp/${KEY}`,
    ];
    const headers = {
      Accept: 'application/json',
      'X-Api-Version': '2022-11-28',
      Authorization: 'Bearer ${secret:T}',
    };
    const team = {
      mcp_servers: {
        a: { command: 'npx', args, env },
        b: { url: 'https://example.com/v1/mcp?tools=a,b', headers },
      },
    };
    expect(await exported(team)).toEqual({ clean: team, notes: [] });
  });
});

test('different secrets get different names, none of which the team or a shell has already', async () => {
  const server = (API_KEY: string) => ({ command: 'x', env: { API_KEY } });
  const { clean } = await exported({
    model: { api_key: '${env:api_key}' },
    inputs: { shop_pass: { default: 'swordfish' }, town: { default: 'Delft' } },
    mcp_servers: {
      db: server('one'),
      DB: server('two'),
      same: server('one'),
      sh: { command: 'x', env: { PWD: 'three' } },
    },
    agents: [
      {
        id: 'a',
        description: 'Knows swordfish.',
        instructions: 'Say swordfish.',
        skill_settings: { shop: { code: KEY } },
      },
    ],
  });
  expect(clean).toEqual({
    model: { api_key: '${env:api_key}' },
    inputs: { shop_pass: { default: '${secret:SHOP_PASS}' }, town: { default: 'Delft' } },
    mcp_servers: {
      db: server('${secret:DB_API_KEY}'),
      DB: server('${secret:DB_API_KEY_2}'),
      same: server('${secret:DB_API_KEY}'),
      sh: { command: 'x', env: { PWD: '${secret:SH_PWD}' } },
    },
    agents: [
      {
        id: 'a',
        description: 'Knows [secret].',
        instructions: 'Say ${secret:SHOP_PASS}.',
        skill_settings: { shop: { code: '${secret:CODE}' } },
      },
    ],
  });
});

test('a file keeps its form, and one in another encoding that holds a secret is left out', async () => {
  const picture = Buffer.from([0x89, 0x50, 0, 0xff]);
  const files = new Map([
    ['a.check.yaml', Buffer.from(`# token: ${KEY}\ninput: ${KEY}\n`)],
    ['wide.ini', Buffer.from(`\uFEFFpassword=hunter22`, 'utf16le')],
    ['old.txt', Buffer.from(`é ${KEY}`, 'latin1')],
    ['a.png', picture],
  ]);
  const [secrets, notes] = [new FoundSecrets(), [] as string[]];
  await searchFiles(secrets, files);
  expect([...filesWithoutSecrets(secrets, files, (note) => notes.push(note))]).toEqual([
    ['a.check.yaml', Buffer.from('# token: [secret]\ninput: "[secret]"\n')],
    ['a.png', picture],
  ]);
  expect(notes).toHaveLength(3);
});
