import { isDeepStrictEqual } from 'node:util';
import { ACP_MAX, type AcpSession } from '../../protocol/team/acp';
import type { Launch } from './launch';
import { Program } from './program';

/** An agent's process has a second in which to end. */
const CLOSING_MS = 400;

/** The programs that an agent has running. One stays for a while after its task, for the chat's next. */
export class Programs {
  private readonly all = new Set<Program>();
  /** Oldest first. */
  private readonly idle = new Map<Program, NodeJS.Timeout>();
  /** By session, the programs that are winding down. */
  private readonly leaving = new Map<string, Promise<void>>();

  /** The program that has this session as it now stands, if it was started in the same way. */
  async take(session: AcpSession, launch: Launch): Promise<Program | undefined> {
    await this.leaving.get(session.session_id);
    const program = [...this.idle.keys()].find(({ sessionId }) => sessionId === session.session_id);
    if (!program) return undefined;
    this.wake(program);
    const isCurrent = program.lastPrompt === session.last_prompt && isDeepStrictEqual(program.launch, launch);
    if (isCurrent && program.isUsable) return program;
    await this.end(program);
    return undefined;
  }

  start(name: string, command: string, launch: Launch): Program {
    const program = new Program(name, command, launch);
    this.all.add(program);
    return program;
  }

  /** Resolves once the program does no more work. */
  release(program: Program): Promise<void> {
    const { sessionId } = program;
    const left = program.cancel().then(async () => {
      if (!program.isUsable || !this.all.has(program)) await this.end(program);
      else this.rest(program);
      this.leaving.delete(sessionId);
    });
    this.leaving.set(sessionId, left);
    return left;
  }

  async close(): Promise<void> {
    await Promise.all([...this.all].map((program) => this.end(program, CLOSING_MS)));
  }

  private rest(program: Program): void {
    this.idle.set(program, setTimeout(() => void this.end(program), ACP_MAX.idleMinutes * 60_000).unref());
    for (const oldest of [...this.idle.keys()].slice(0, -ACP_MAX.idlePrograms)) void this.end(oldest);
  }

  private wake(program: Program): void {
    clearTimeout(this.idle.get(program));
    this.idle.delete(program);
  }

  private end(program: Program, ms?: number): Promise<void> {
    this.wake(program);
    this.all.delete(program);
    return program.end(ms);
  }
}
