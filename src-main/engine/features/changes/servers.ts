import { existsSync } from 'node:fs';
import { isAbsolute, resolve, sep } from 'node:path';
import { mapValues } from '../../../domain/record';
import type { McpServer } from '../../../protocol/team/team';
import { inCopy, isWithin } from '../../../workspace/paths';
import { realPath } from '../../teams/teams';

/** An MCP server whose folder, arguments or environment name the real workspace is given the copy in its place. */
export function serverInCopy(server: McpServer, original: string | undefined, copy: string): McpServer {
  if ('url' in server || !original) return server;
  const [real, folder] = [realPath(original), realPath(server.cwd ?? '.')];
  const cwd = inCopy(folder, real, copy);
  const moved = (value: string): string => {
    const [, option = '', path = ''] = /^(--?[\w-]+=)?(.*)$/s.exec(value) ?? [];
    const named = resolve(folder, path);
    if (!path || !(existsSync(named) || isAbsolute(path) || path.startsWith(`.${sep}`))) return value;
    const wanted = isWithin(realPath(named), real) ? inCopy(realPath(named), real, copy) : named;
    return resolve(cwd, path) === wanted ? value : option + wanted;
  };
  const env = server.env && mapValues(server.env, moved);
  return { ...server, cwd: cwd === folder ? server.cwd : cwd, args: server.args?.map(moved), env };
}
