import { z } from 'zod';
import type { MemoryNote } from '../events/memory';
import { command, team_path } from './command';

const id = z.string().min(1).max(100);

export const MEMORY_COMMANDS = {
  /** Oldest first. */
  'memory.list': command({ team_path })<MemoryNote[]>(),
  /** Without an id, adds a note. */
  'memory.save': command({ team_path, id: id.optional(), text: z.string() })<MemoryNote>(),
  'memory.remove': command({ team_path, id })<MemoryNote>(),
};
