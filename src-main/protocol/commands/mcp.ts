import { z } from 'zod';
import type { RunSummary } from '../events/events';
import { type FeedEntry, FeedScope, type Spoken } from '../views/feed';
import { command, path, team_path } from './command';
import type { TeamSummary } from './teams';

export interface FeedTeam extends TeamSummary {
  /** The path that its file had before any rename. */
  first_path: string;
}

/** The MCP server: its setup, and the feed that it reads. */
export const MCP_COMMANDS = {
  /** The trusted teams. The other feed commands take their paths as they are given here. */
  'feed.teams': command({})<FeedTeam[]>(),
  /** The latest cursor. */
  'feed.head': command({})<number>(),
  /** Oldest first. A page of long texts holds fewer than `limit`. */
  'feed.read': command({ ...FeedScope.shape, after: z.number(), limit: z.int().positive() })<FeedEntry[]>(),
  /** A chat's latest messages, oldest first. */
  'feed.messages': command({ team_path, chat_id: z.string(), limit: z.int().positive() })<{
    total: number;
    messages: FeedEntry<Spoken>[];
  }>(),
  /** Oldest first. */
  'feed.unended': command(FeedScope.shape)<RunSummary[]>(),
  /** With `team_path`, a server for that team alone. */
  'mcp.launch': command({ team_path: path.optional() })<McpLaunch>(),
  /** The line that starts the HTTP server from a terminal. */
  'mcp.command': command({ team_path: path.optional() })<string>(),
  /** What the HTTP server asks of its clients. It is made at first use; after `renew`, the old one is refused. */
  'mcp.token': command({ renew: z.boolean().optional() })<string>(),
};

/** Starts this installation's server on stdio, whatever the client's PATH and working folder are. */
export interface McpLaunch {
  command: string;
  args: string[];
  env: Record<string, string>;
}
