// What a classic crew says only in Python: who does which task, with which tools. The code is read, never run.
import { fail } from '../../domain/problem';

export interface Call {
  /** The variable or method that it is known by. */
  name: string;
  /** Its key in agents.yaml or tasks.yaml. */
  key?: string;
  /** The source of each keyword argument. */
  given: Map<string, string>;
}

interface CrewCode {
  agents: Call[];
  tasks: Call[];
  crew?: Call;
}

const STRING_OR_COMMENT = /"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#.*/g;
const MAX_CALL_CHARS = 20_000;
/** A call within a call is read twice. Code whose calls nest deeper than this on average has lost its brackets. */
const MAX_READINGS = 5;

/** The parts between commas, from `start` up to the bracket that closes them. */
function partsFrom(code: string, start: number): string[] {
  const parts = [''];
  let depth = 0;
  for (const char of code.slice(start, start + MAX_CALL_CHARS)) {
    if ('([{'.includes(char)) depth++;
    else if (')]}'.includes(char) && --depth < 0) break;
    if (char === ',' && depth === 0) parts.push('');
    else parts[parts.length - 1] += char;
  }
  return parts.map((part) => part.trim()).filter(Boolean);
}

/** `[self.search(), FileReadTool(path=…)]` names `search` and `FileReadTool`. */
export function namesIn(source = ''): string[] {
  const items = source.startsWith('[') ? partsFrom(source, 1) : [source];
  return items.flatMap((item) => /^(?:self\.)?([\w.]+)/.exec(item)?.[1] ?? []);
}

export function readCrewCode(source: string): CrewCode {
  // Only strings that could be a key or a model's name are kept, so no bracket in one is counted.
  const code = source.replace(STRING_OR_COMMENT, (found) =>
    found.startsWith('#') ? '' : /^["'][\p{L}\p{N}_ ./:-]*["']$/u.test(found) ? found : '""',
  );
  const calls: Record<string, Call[]> = { Agent: [], Task: [], Crew: [] };
  const made = new Map<string, string>();
  let method = '';
  let read = 0;
  const tokens = /\bdef (\w+)|\b(?:(\w+) *= *)?\b(Agent|Task|Crew|\w+Tool)\(/g;
  for (const { 0: whole, 1: defined, 2: variable, 3: type = '', index } of code.matchAll(tokens)) {
    if (defined) method = defined;
    else if (type.endsWith('Tool')) made.set(variable ?? '', type);
    else {
      const parts = partsFrom(code, index + whole.length);
      if ((read += parts.join().length) > MAX_READINGS * code.length)
        fail('bad_input', `The crew's Python has calls of ${type} whose brackets are never closed.`);
      const pairs = parts.flatMap((part) => {
        const [, key, value] = /^(\w+)\s*=\s*([^]*)/.exec(part) ?? [];
        return key && value ? [[key, value] as const] : [];
      });
      const key = /_config\[\s*["']([^"']+)/.exec(parts.join())?.[1];
      calls[type]?.push({ name: variable ?? method, key, given: new Map(pairs) });
    }
  }
  const { Agent: agents = [], Task: tasks = [], Crew: crews = [] } = calls;
  // A tool is often made once, and given by its variable.
  for (const { given } of [...agents, ...tasks]) {
    const tools = namesIn(given.get('tools')).map((name) => made.get(name) ?? name);
    if (tools.length > 0) given.set('tools', `[${tools.join()}]`);
  }
  return { agents, tasks, crew: crews[0] };
}
