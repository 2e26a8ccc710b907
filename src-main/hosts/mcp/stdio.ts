import { Console } from 'node:console';
import {
  INVALID_REQUEST,
  type JSONRPCMessage,
  PARSE_ERROR,
  type RequestId,
  type Transport,
  deserializeMessage,
  isJSONRPCRequest,
} from '@modelcontextprotocol/server';
import { MAX } from '../../protocol/limits';
import { readLines } from '../../skills/output';

/** Once the input has ended, as that of a pipe does at once, calls have this long to be answered. */
const GRACE_MS = 1000;

/**
 * The SDK's own transport drops a malformed line without a word, and closes at one that is too long, which would
 * interrupt every run. This one refuses the line, and reads on.
 */
export class LineTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  private readonly unanswered = new Set<RequestId | undefined>();
  private grace?: NodeJS.Timeout;

  /** `leave` is called when the client has gone. */
  constructor(private readonly leave: () => void) {}

  async start(): Promise<void> {
    // Whatever a library prints must stay out of the protocol.
    globalThis.console = new Console(process.stderr);
    readLines(process.stdin, (line) => this.receive(line), MAX.mcpMessageBytes + 1);
    process.stdout.on('error', this.leave);
    process.stdin.on('error', this.leave).once('end', () => {
      this.grace = setTimeout(this.leave, this.unanswered.size > 0 ? GRACE_MS : 0);
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.write(message);
    if (!('method' in message)) this.unanswered.delete(message.id);
    if (this.grace && this.unanswered.size === 0) setImmediate(this.leave);
  }

  async close(): Promise<void> {
    clearTimeout(this.grace);
    process.stdin.destroy();
    this.onclose?.();
  }

  private receive(line: string): void {
    if (Buffer.byteLength(line) > MAX.mcpMessageBytes)
      return this.refuse(INVALID_REQUEST, `A message may have at most ${MAX.mcpMessageBytes} bytes.`);
    let message: JSONRPCMessage;
    try {
      // This also takes off a byte order mark.
      message = deserializeMessage(line.trimStart());
    } catch (error) {
      if (error instanceof SyntaxError) return this.refuse(PARSE_ERROR, 'The line is not JSON.');
      return this.refuse(INVALID_REQUEST, 'The line is not a JSON-RPC 2.0 message.');
    }
    if (isJSONRPCRequest(message)) this.unanswered.add(message.id);
    this.onmessage?.(message);
  }

  private refuse(code: number, message: string): void {
    this.write({ jsonrpc: '2.0', id: null, error: { code, message } });
  }

  private write(message: object): void {
    process.stdout.write(`${JSON.stringify(message)}\n`);
  }
}
