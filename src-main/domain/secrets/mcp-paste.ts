import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { z } from 'zod';
import type { Result } from '../../protocol/problem';
import type { McpServer } from '../../protocol/team/team';
import { fail, toProblem } from '../problem';
import { isRecord } from '../record';
import { SecretNames, namesReferredTo, ownedName, secretReference } from './names';
import { replaceSecrets, schemeOf } from './scan';

const MAX_CHARS = 100_000;
/** Where Claude, Cursor, VS Code, Zed and others keep their servers. */
const CONTAINERS = ['mcpServers', 'mcp_servers', 'context_servers', 'servers', 'mcp'];
const NO_PROGRAM = 'Must name a program';
const EXAMPLE = '{ "mcpServers": { "name": { "command": "npx", "args": ["…"] } } }';

/** Other clients write `${NAME}` for an environment variable. */
const Scalar = z
  .union([z.string(), z.number(), z.boolean()], 'Expected text')
  .transform((value) => String(value).replace(/\$\{([A-Z_][A-Z\d_]*)\}/g, '$${env:$1}'));
const Strings = z.record(z.string(), Scalar).optional();
const Url = z
  .string()
  .trim()
  .regex(/^(https?:\/\/|\$\{)/i, 'Must begin with http:// or https://')
  .optional();
const Pasted = z.object({
  command: z
    .union([z.string().trim().min(1, NO_PROGRAM), z.array(Scalar).min(1, NO_PROGRAM)], NO_PROGRAM)
    .optional(),
  args: z.array(Scalar).optional(),
  env: Strings,
  environment: Strings,
  cwd: z.string().optional(),
  url: Url,
  serverUrl: Url,
  httpUrl: Url,
  headers: Strings,
  type: z.string().optional(),
  disabled: z.boolean().optional(),
  enabled: z.boolean().optional(),
});

function isServer(value: unknown): boolean {
  return (
    isRecord(value) &&
    ['command', 'url', 'serverUrl', 'httpUrl'].some((key) => key in value && !isRecord(value[key]))
  );
}

/**
 * People copy from READMEs and settings files: with a code fence, with comments, or without the outer braces.
 * A hosted server may give only its address.
 */
function readJson(pasted: string): unknown {
  const text = pasted
    .replace(/^\s*```\w*/, '')
    .trim()
    .replace(/```$/, '')
    .trim();
  if (!text) fail('bad_input', `Paste a server's JSON, such as ${EXAMPLE}`);
  if (/^https?:\/\/\S+$/.test(text) && URL.canParse(text)) {
    const name = new URL(text).hostname.split('.').at(-2) ?? '';
    return { name: /^[a-z]/.test(name) ? name : 'server', url: text };
  }
  const json = text.startsWith('"') ? `{${text}\n}` : text;
  const errors: ParseError[] = [];
  const value: unknown = parse(json, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (!error) return value;
  const line = json.slice(0, error.offset).split('\n').length;
  const cause = printParseErrorCode(error.error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  return fail('bad_input', `This is not JSON: ${cause} in line ${line}.`);
}

function serversIn(value: unknown): Record<string, unknown> {
  if (!isRecord(value)) fail('bad_input', `No server was found. The usual form is ${EXAMPLE}`);
  if (isServer(value)) return { [typeof value.name === 'string' ? value.name : 'server']: value };
  const inner = CONTAINERS.map((key) => value[key]).find((entry) => isRecord(entry) && !isServer(entry));
  if (!isRecord(inner)) return value;
  return isRecord(inner.servers) && !isServer(inner.servers) ? inner.servers : inner;
}

function serverOf(name: string, value: unknown): [string, McpServer][] {
  const parsed = Pasted.safeParse(value);
  if (!parsed.success) {
    const causes = parsed.error.issues.map(({ path, message }) => [...path, message].join(': '));
    fail('bad_input', `The server "${name}" is not valid. ${causes.join('; ')}.`);
  }
  const { data } = parsed;
  if (data.disabled || data.enabled === false) return [];
  const [command, ...args] = [data.command ?? [], data.args ?? []].flat();
  const env = data.env ?? data.environment;
  const options = {
    ...(args.length > 0 && { args }),
    ...(env && { env }),
    ...(data.cwd && { cwd: data.cwd }),
  };
  if (data.command && command) return [[name, { command, ...options }]];
  const url = data.httpUrl ?? data.url ?? data.serverUrl;
  if (!url) fail('bad_input', `The server "${name}" needs a "command" or a "url".`);
  if (data.type === 'sse') {
    fail(
      'bad_input',
      `The server "${name}" uses the older SSE transport. Give its Streamable HTTP address, which often ends in /mcp.`,
    );
  }
  return [[name, { url, ...(data.headers && { headers: data.headers }) }]];
}

/** The servers in the JSON that other MCP clients use. Those that are marked as disabled are left out. */
export function parseMcpPaste(text: string): Result<Record<string, McpServer>> {
  try {
    if (text.length > MAX_CHARS) fail('too_large', `The text has more than ${MAX_CHARS} characters.`);
    const servers = Object.entries(serversIn(readJson(text))).flatMap(([name, value]) =>
      serverOf(name, value),
    );
    if (servers.length === 0) fail('bad_input', `No enabled server was found. The usual form is ${EXAMPLE}`);
    return { ok: true, value: Object.fromEntries(servers) };
  } catch (error) {
    return { ok: false, problem: toProblem(error, 'bad_input') };
  }
}

interface SeparatedServers {
  servers: Record<string, McpServer>;
  /** Values by the name that the servers now refer to. */
  secrets: Map<string, string>;
}

/** Takes the keys out of pasted servers. Each is named after its server, and gets none of the `taken` names. */
export function separateSecrets(pasted: Record<string, McpServer>, taken: string[]): SeparatedServers {
  const secrets = new Map<string, string>();
  const names = new SecretNames([...taken, ...namesReferredTo(pasted)]);
  const { mcp_servers: servers } = replaceSecrets(
    { mcp_servers: pasted },
    'possible',
    ({ label, value, path }) => {
      // Only the token is stored, so that it is also hidden where a server repeats it without its scheme.
      const scheme = schemeOf(value);
      const token = value.slice(scheme.length);
      const name = names.of(token, ownedName(label, String(path[1])));
      secrets.set(name, token);
      return scheme + secretReference(name);
    },
  );
  return { servers, secrets };
}
