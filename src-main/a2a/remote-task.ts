// A task at an A2A agent, folded from what that agent has sent.
import {
  type Artifact,
  type Message,
  type Part,
  Role,
  type StreamResponse,
  type TaskStatus,
} from '@a2a-js/sdk';
import { asText } from '../domain/messages';
import { fail } from '../domain/problem';
import type { Standing } from '../protocol/frames/outside';
import { FileRef } from '../protocol/hiacp';
import { MAX } from '../protocol/limits';
import { STATES, X402, wordsIn, wordsOf } from './wire';

const MAX_SAID_CHARS = 20_000;

/** Stores a file that came with an answer, and gives what stands for it. */
type KeepFile = (name: string, mediaType: string, bytes: Buffer) => Promise<{ path: string }>;

async function valueOf({ content, filename, mediaType }: Part, keep: KeepFile): Promise<unknown> {
  if (content?.$case === 'raw') return keep(filename, mediaType, content.value);
  // Data from another agent must not pass for a file in this team's workspace.
  if (content?.$case === 'data' && FileRef.safeParse(content.value).success) return asText(content.value);
  if (content?.$case !== 'url') return content?.value ?? '';
  return { url: content.value, media_type: mediaType, name: filename || undefined };
}

/** What a message says of a payment. Terms too long to store are given as none, which no buyer accepts. */
function paymentIn(message: Message | undefined, state: Standing['state']): Partial<Standing> {
  const { [X402.required]: required, [X402.receipts]: receipts } = message?.metadata ?? {};
  if (state === 'input_required' && required)
    return { payment_required: asText(required).length > MAX_SAID_CHARS ? {} : required };
  const transaction: unknown = Array.isArray(receipts) && receipts.at(-1)?.transaction;
  return typeof transaction === 'string' && /^0x[\da-f]{64}$/i.test(transaction) ? { transaction } : {};
}

export class RemoteTask {
  private status?: TaskStatus;
  private reply?: Message;
  private lastSaid?: Message;
  private artifacts = new Map<string, Part[]>();

  constructor(
    public id?: string,
    private contextId?: string,
    /** The mark of a question that has been answered. The agent may still show it for a moment. */
    private readonly answered?: string,
  ) {}

  apply({ payload }: StreamResponse): void {
    if (payload?.$case === 'message') this.reply = payload.value;
    else if (payload?.$case === 'task') {
      const { id, contextId, status, artifacts, history } = payload.value;
      Object.assign(this, { id, contextId, status, artifacts: new Map() });
      this.lastSaid = history.findLast(({ role }) => role === Role.ROLE_AGENT);
      for (const artifact of artifacts) this.add(artifact, false);
    } else if (payload) {
      this.id ||= payload.value.taskId;
      this.contextId ||= payload.value.contextId;
      if (payload.$case === 'statusUpdate') this.status = payload.value.status;
      else if (payload.value.artifact) this.add(payload.value.artifact, payload.value.append);
    }
  }

  standing(): Standing {
    const ids = { task_id: this.id || undefined, context_id: this.contextId || undefined };
    if (this.reply) return { state: 'completed', ...ids, ...paymentIn(this.reply, 'completed') };
    const { status } = this;
    const mark = [status?.message?.messageId, status?.timestamp].filter(Boolean).join(' ') || undefined;
    const [state] = (Object.keys(STATES) as Standing['state'][]).filter(
      (one) => STATES[one] === status?.state,
    );
    const isStale = state === 'input_required' && mark !== undefined && mark === this.answered;
    if (!state || state === 'working' || isStale) return { state: 'working', ...ids, mark: this.answered };
    const payment = paymentIn(status?.message, state);
    if (state === 'completed') return { state, ...ids, ...payment };
    return {
      state,
      ...ids,
      ...payment,
      mark,
      says: wordsIn(status?.message?.parts).slice(0, MAX_SAID_CHARS),
    };
  }

  /** The answer so far, or else the agent's word on its progress. */
  text(): string {
    const written = [...this.artifacts.values()].map((parts) => parts.map(wordsOf).join(''));
    return written.join('\n\n') || wordsIn(this.status?.message?.parts);
  }

  /** One part keeps its kind: text, JSON or a file. Several become text. */
  async result(keep: KeepFile): Promise<unknown> {
    const said =
      this.reply ?? (this.artifacts.size > 0 ? undefined : (this.status?.message ?? this.lastSaid));
    const parts = said?.parts ?? [...this.artifacts.values()].flat();
    const values: unknown[] = [];
    for (const part of parts) values.push(await valueOf(part, keep));
    const result = values.length === 1 ? values[0] : values.map(asText).join('\n\n');
    if (asText(result).length > MAX.resultChars)
      fail('too_large', `The agent's answer has more than ${MAX.resultChars} characters.`);
    return result;
  }

  /** The chunks of a text are one text. */
  private add({ artifactId, parts }: Artifact, append: boolean): void {
    const all = (append && this.artifacts.get(artifactId)) || [];
    for (const part of parts) {
      const last = all.at(-1)?.content;
      if (last?.$case === 'text' && part.content?.$case === 'text') last.value += part.content.value;
      else all.push(part);
    }
    this.artifacts.set(artifactId, all);
  }
}
