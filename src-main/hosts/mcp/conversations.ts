// The tools that list and read.
import { stat } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import { z } from 'zod';
import { fail } from '../../domain/problem';
import { sumOfUsage } from '../../domain/run/usage';
import type { ChatSummary } from '../../protocol/commands/chats';
import type { FeedTeam } from '../../protocol/commands/mcp';
import { USER } from '../../protocol/hiacp';
import type { Usage } from '../../protocol/team/model';
import { PLATFORM, mainChatId, sessionKey } from './directory';
import { messageOf } from './shapes';
import type { TeamAccess } from './team-access';
import { READS, SESSION_KEY, clamped, iso, optionalText, tool } from './tool';

const CHAT_TYPE = 'dm';
const PLATFORM_FILTER = optionalText(`Every team is on the platform "${PLATFORM}"`);

interface Conversation extends Record<string, string> {
  session_key: string;
  session_id: string;
  display_name: string;
  chat_name: string;
  updated_at: string;
}

function teamsOn({ directory }: TeamAccess, platform: string | undefined): Promise<FeedTeam[]> {
  return !platform || platform.trim().toLowerCase() === PLATFORM ? directory.teams() : Promise.resolve([]);
}

async function conversationsOf(
  { directory }: TeamAccess,
  { path, first_path, name }: FeedTeam,
): Promise<Conversation[]> {
  const chats: Pick<ChatSummary, 'chat_id' | 'title' | 'updated_at'>[] = await directory.chats(path);
  const main = mainChatId(first_path);
  if (!chats.some(({ chat_id }) => chat_id === main))
    chats.push({ chat_id: main, title: name, updated_at: (await stat(path)).mtimeMs });
  return chats.map(({ chat_id, title, updated_at }) => ({
    session_key: sessionKey(first_path, chat_id),
    session_id: chat_id,
    platform: PLATFORM,
    chat_type: CHAT_TYPE,
    display_name: name,
    chat_name: chat_id === main ? name : title,
    user_name: USER,
    updated_at: iso(updated_at),
  }));
}

export const channels_list = tool({
  description: 'List the teams. Give a team’s `target` to messages_send to talk to its lead.',
  annotations: READS,
  input: { platform: PLATFORM_FILTER },
  async run({ platform }, { access }) {
    const channels = (await teamsOn(access, platform)).map(({ first_path, name }) => ({
      target: sessionKey(first_path),
      platform: PLATFORM,
      name,
      chat_type: CHAT_TYPE,
    }));
    return { count: channels.length, channels };
  },
});

export const conversations_list = tool({
  description:
    'List the conversations with teams, newest first. Every team has one. A `session_key` is also a `target`.',
  annotations: READS,
  input: {
    platform: PLATFORM_FILTER,
    limit: clamped('1 to 200', 50, 1, 200),
    search: optionalText('Part of the team’s name, the conversation’s name or its key'),
  },
  async run({ platform, limit, search }, { access }) {
    const all = await Promise.all(
      (await teamsOn(access, platform)).map((team) => conversationsOf(access, team)),
    );
    const wanted = search?.toLowerCase() ?? '';
    const conversations = all
      .flat()
      .filter((one) =>
        [one.display_name, one.chat_name, one.session_key].some((text) =>
          text.toLowerCase().includes(wanted),
        ),
      )
      .toSorted((a, b) => b.updated_at.localeCompare(a.updated_at))
      .slice(0, limit);
    return { count: conversations.length, conversations };
  },
});

export const conversation_get = tool({
  description: 'Describe one conversation: its tokens, and the status of its latest run.',
  annotations: READS,
  input: { session_key: SESSION_KEY },
  async run({ session_key }, { access }) {
    const { team, chat_id } = await access.directory.find(session_key);
    const listed = (await conversationsOf(access, team)).find(({ session_id }) => session_id === chat_id);
    const runs = await access.api.call('run.list', { chat_id });
    const usages: Usage[] = [];
    for (const { run_id } of runs)
      usages.push((await access.api.call('trace.excerpt', { run_id, until: 1 })).totals.usage.total);
    const { input_tokens, output_tokens } = sumOfUsage(usages);
    const first = runs.at(-1);
    return {
      ...listed,
      chat_id,
      thread_id: null,
      created_at: first ? iso(first.started_at) : listed?.updated_at,
      input_tokens,
      output_tokens,
      total_tokens: input_tokens + output_tokens,
      run_id: runs[0]?.run_id ?? null,
      status: runs[0]?.status ?? null,
    };
  },
});

export const messages_read = tool({
  description: 'Read the latest messages of a conversation, oldest first. Each is whole.',
  annotations: READS,
  input: { session_key: SESSION_KEY, limit: clamped('1 to 200', 50, 1, 200) },
  async run({ session_key, limit }, { access }) {
    const { team_path, chat_id } = await access.directory.find(session_key);
    const { total, messages } = await access.api.call('feed.messages', { team_path, chat_id, limit });
    return {
      session_key: await access.directory.keyOf({ team_path, chat_id }),
      count: messages.length,
      total_in_session: total,
      messages: messages.map((entry) => ({ id: String(entry.cursor), ...messageOf(entry) })),
    };
  },
});

export const attachments_fetch = tool({
  description:
    'List the files that the team made in the turn that an assistant message ends, with their paths.',
  annotations: READS,
  input: {
    session_key: SESSION_KEY,
    message_id: z.string().describe('The `id` of a message, or the `message_id` of an event'),
  },
  async run({ session_key, message_id }, { access }) {
    const { team_path, chat_id } = await access.directory.find(session_key);
    const cursor = /^\d{1,15}$/.test(message_id.trim()) ? Number(message_id) : 0;
    const [entry] = await access.api.call('feed.read', { team_path, chat_id, after: cursor - 1, limit: 1 });
    if (entry?.cursor !== cursor || entry.type !== 'message')
      fail('not_found', `Message not found: ${message_id.slice(0, 200)}.`);
    const ends = entry.role === 'assistant' && entry.status !== 'question';
    const files = ends ? await access.api.call('attachment.list', { run_id: entry.run_id }) : [];
    const attachments = files.map(({ real, path, media_type, size }) => ({
      ...(media_type.startsWith('image/')
        ? { type: 'image', url: pathToFileURL(real).href }
        : { type: 'media' }),
      path: real,
      name: path,
      media_type,
      size,
    }));
    return { message_id, count: attachments.length, attachments };
  },
});
