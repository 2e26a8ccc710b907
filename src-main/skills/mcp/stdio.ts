import {
  type JSONRPCMessage,
  type Transport,
  deserializeMessage,
  serializeMessage,
} from '@modelcontextprotocol/client';
import { MAX } from '../../protocol/limits';
import { minimalEnvironment } from '../environment';
import { Excerpt, type Log, readLines, throttled } from '../output';
import { PROGRAM_MISSING, type ProcessTree, startTree } from '../process-tree';
import { type Isolation, isolating } from '../sandbox/isolated';

const MESSAGE_CHARS = MAX.frameBytes * 4;
/** How long a server has to save its state, once its input has ended. */
const GRACE_MS = 500;

interface StdioServer {
  command: string;
  args?: string[];
  env?: Record<string, string>;
  cwd?: string;
}

/** The SDK's own stdio transport would leave a stuck server, or what `npx` started, running after we are killed. */
export class TreeTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** Why the server is gone, in words. */
  death?: string;
  private tree?: ProcessTree;
  private isClosed = false;

  constructor(
    private readonly server: StdioServer,
    private readonly isolation: Isolation,
    private readonly log: Log,
  ) {}

  async start(): Promise<void> {
    const { command, args = [], env, cwd } = this.server;
    const log = throttled(this.log);
    const errors = new Excerpt(500);
    const [program = '', ...rest] = [...(await isolating(this.isolation, cwd)), command, ...args];
    if (this.isClosed) return;
    this.tree = startTree(program, rest, { cwd, env: { ...minimalEnvironment(), ...env }, stdin: 'pipe' });
    const receive = (line: string): void => {
      if (line.length >= MESSAGE_CHARS) {
        this.death = `It sent a message of more than ${MESSAGE_CHARS} characters.`;
        return void this.close();
      }
      try {
        this.onmessage?.(deserializeMessage(line));
      } catch {
        log('info', line);
      }
    };
    readLines(this.tree.child.stdout, receive, MESSAGE_CHARS);
    readLines(this.tree.child.stderr, (line) => {
      errors.add(`\n${line}`);
      log('info', line);
    });
    void this.tree.exited.then(({ code, signal }) => {
      const how = code === PROGRAM_MISSING ? 'was not found' : `ended with ${signal ?? `code ${code}`}`;
      this.death ??= `The program "${command}" ${how}.${String(errors)}`;
      this.onclose?.();
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.tree?.child.stdin?.write(serializeMessage(message));
  }

  async close(): Promise<void> {
    const { tree } = this;
    this.isClosed = true;
    if (!tree) return;
    tree.child.stdin?.end();
    const timer = setTimeout(() => void tree.end(), GRACE_MS);
    await tree.exited;
    clearTimeout(timer);
  }
}
