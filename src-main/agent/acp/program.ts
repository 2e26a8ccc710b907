// One running outside coding agent, with one session. Only this file speaks the protocol.
import { Readable, Writable } from 'node:stream';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import * as acp from '@agentclientprotocol/sdk';
import { version } from '../../../package.json';
import { asText } from '../../domain/messages';
import { ProblemError, fail, problem } from '../../domain/problem';
import { knownAs } from '../../domain/team/coding-agents';
import { clipped } from '../../domain/words/figures';
import { MAX } from '../../protocol/limits';
import type { Problem } from '../../protocol/problem';
import { Excerpt, readLines } from '../../skills/output';
import { type ProcessTree, startTree } from '../../skills/process-tree';
import type { Launch } from './launch';
import { refuseHiddenOpencode } from './opencode';

/** How long a program has to wind down, or to end after it has closed its output. */
const GRACE_MS = 2000;
const AUTH_REQUIRED = acp.RequestError.authRequired().code;

export interface Listener {
  update(update: acp.SessionUpdate): void;
  permit(request: acp.RequestPermissionRequest): Promise<acp.RequestPermissionResponse>;
}

const grace = (ms = GRACE_MS): Promise<undefined> => sleep(ms, undefined, { ref: false });

export class Program {
  sessionId = '';
  /** As in its session's record. */
  lastPrompt = '';
  private readonly tree: ProcessTree;
  private readonly connection: acp.ClientConnection;
  private readonly errors = new Excerpt(500);
  private offers?: acp.InitializeResponse;
  private listener?: Listener;
  private prompting?: Promise<unknown>;

  constructor(
    private readonly name: string,
    private readonly command: string,
    readonly launch: Launch,
  ) {
    const { line, cwd, env } = launch;
    this.tree = startTree(line[0] ?? '', line.slice(1), { cwd, env, stdin: 'pipe' });
    const { stdin, stdout, stderr } = this.tree.child;
    readLines(stderr, (text) => this.errors.add(`\n${stripVTControlCharacters(text)}`));
    const stream = acp.ndJsonStream(Writable.toWeb(stdin!), Readable.toWeb(stdout!) as ReadableStream, {
      maxMessageBytes: MAX.frameBytes * 4,
    });
    this.connection = acp
      .client({ name: 'muster' })
      .onNotification('session/update', ({ params }) => this.listener?.update(params.update))
      .onRequest(
        'session/request_permission',
        ({ params }) => this.listener?.permit(params) ?? { outcome: { outcome: 'cancelled' } },
      )
      .connect(stream);
    void this.tree.exited.then(() => this.connection.close());
  }

  get isUsable(): boolean {
    return this.sessionId !== '' && !this.connection.signal.aborted && !this.prompting;
  }

  /** Goes on with the session `earlier` where the program can. Says whether it does. */
  async open(earlier: string | undefined): Promise<boolean> {
    const { agent } = this.connection;
    const clientInfo = { name: 'muster', title: 'Muster', version };
    this.offers = await this.explained<acp.InitializeResponse>(
      agent.request('initialize', {
        protocolVersion: acp.PROTOCOL_VERSION,
        clientCapabilities: {},
        clientInfo,
      }),
    );
    if (this.offers.protocolVersion !== acp.PROTOCOL_VERSION)
      fail(
        'acp_failed',
        `${this.name} speaks version ${this.offers.protocolVersion} of the Agent Client Protocol, and Muster version ${acp.PROTOCOL_VERSION}.`,
      );
    refuseHiddenOpencode(this.launch, this.offers.agentInfo?.name);
    const { loadSession, sessionCapabilities } = this.offers.agentCapabilities ?? {};
    const place = { cwd: this.launch.cwd, mcpServers: [] };
    const method = sessionCapabilities?.resume ? 'session/resume' : loadSession && 'session/load';
    if (earlier && method) {
      // One that it no longer has is made good by a new one.
      this.sessionId = await agent.request(method, { ...place, sessionId: earlier }).then(
        () => earlier,
        () => '',
      );
      // The session's past comes as updates, which are no part of the next prompt.
      await nextTurn();
      if (this.sessionId) return true;
    }
    this.sessionId = (
      await this.explained<acp.NewSessionResponse>(agent.request('session/new', place))
    ).sessionId;
    return false;
  }

  async prompt(text: string, listener: Listener): Promise<acp.StopReason> {
    this.listener = listener;
    const prompt = [{ type: 'text' as const, text }];
    const answer: Promise<acp.PromptResponse> = this.connection.agent.request('session/prompt', {
      sessionId: this.sessionId,
      prompt,
    });
    this.prompting = answer.catch(() => {});
    try {
      return (await this.explained<acp.PromptResponse>(answer)).stopReason;
    } finally {
      // Updates that came just before the answer may still be on their way to the listener.
      await nextTurn();
      this.listener = this.prompting = undefined;
    }
  }

  /** Asks it to stop its prompt, and ends it if it does not. */
  async cancel(ms?: number): Promise<void> {
    if (!this.sessionId) return this.tree.end();
    const { prompting, sessionId } = this;
    if (!prompting) return;
    void this.connection.agent.notify('session/cancel', { sessionId }).catch(() => {});
    if (!(await Promise.race([prompting.then(() => true), grace(ms)]))) await this.tree.end();
    await nextTurn();
  }

  /** It is given a moment to save its session. */
  async end(ms = GRACE_MS): Promise<void> {
    await this.cancel(ms);
    this.tree.child.stdin?.end();
    await Promise.race([this.tree.exited, grace(ms)]);
    await this.tree.end();
  }

  private async explained<T>(request: Promise<T>): Promise<T> {
    try {
      return await request;
    } catch (error) {
      throw new ProblemError(
        error instanceof acp.RequestError ? this.refusalOf(error) : await this.deathBy(error),
      );
    }
  }

  private refusalOf({ code, message, data }: acp.RequestError): Problem {
    const said = clipped([message, asText(data)].filter(Boolean).join(' '), 1000);
    if (code !== AUTH_REQUIRED) return problem('acp_failed', `${this.name} failed: ${said}`);
    const ways = (this.offers?.authMethods ?? []).map(({ name, description }) => description || name);
    return problem('acp_login', `${this.name} wants a login: ${said}`, {
      hint:
        "Sign in with the program in a terminal, or give it a key in the agent's env, as ${env:NAME} or ${secret:NAME}." +
        (ways.length > 0 ? ` It offers: ${clipped(ways.join('; '), 400)}` : ''),
      command: knownAs(this.command)?.login,
    });
  }

  private async deathBy(error: unknown): Promise<Problem> {
    const exit = await Promise.race([this.tree.exited, grace()]);
    await this.tree.end();
    const how = exit
      ? `ended with ${exit.signal ?? `code ${exit.code}`}`
      : `broke off the connection (${Object(error).message})`;
    return problem('acp_failed', `The program of ${this.name} ${how}.${String(this.errors)}`, {
      hint: this.offers
        ? 'What it changed is kept, and can be undone. Try again to have it go on.'
        : "Check that the agent's command and args start it in its ACP mode.",
    });
  }
}
