// How each way of working together looks and is named, wherever it is shown.
import {
  Brain,
  ChevronsRight,
  CornerDownRight,
  Eye,
  Forward,
  FolderCode,
  GitFork,
  Globe,
  LifeBuoy,
  ListChecks,
  type LucideIcon,
  Megaphone,
  MessageCircle,
  MessageCircleQuestionMark,
  StickyNote,
  Undo2,
  Vote,
} from 'lucide-react';
import type { ReactElement } from 'react';
import type { Via } from '@protocol/events/events';
import type { Ability } from '@protocol/team/team';
import { type Tone, toned } from './tone';

export interface Look {
  label: string;
  Icon: LucideIcon;
  tone: Tone;
}

export const PATTERNS: Record<Via, Look> = {
  user: { label: 'Chat', Icon: MessageCircle, tone: 'slate' },
  delegate: { label: 'Delegate', Icon: CornerDownRight, tone: 'indigo' },
  handoff: { label: 'Handoff', Icon: Forward, tone: 'violet' },
  next: { label: 'Next', Icon: ChevronsRight, tone: 'blue' },
  review: { label: 'Review', Icon: Eye, tone: 'green' },
  revise: { label: 'Revise', Icon: Undo2, tone: 'green' },
  backup: { label: 'Backup', Icon: LifeBuoy, tone: 'amber' },
  helper: { label: 'Helper', Icon: GitFork, tone: 'teal' },
  vote: { label: 'Vote', Icon: Vote, tone: 'pink' },
  broadcast: { label: 'Broadcast', Icon: Megaphone, tone: 'blue' },
  question: { label: 'Question', Icon: MessageCircleQuestionMark, tone: 'amber' },
};

export const ABILITY_LOOKS: Record<Ability, { label: string; Icon: LucideIcon; note: string }> = {
  helpers: { label: 'Start helpers', Icon: GitFork, note: 'Short-lived, with a clean context.' },
  broadcast: { label: 'Broadcast', Icon: Megaphone, note: 'Tells all who subscribe to a topic.' },
  notes: { label: 'Use shared notes', Icon: StickyNote, note: "Reads and writes the run's notes." },
  vote: { label: 'Call votes', Icon: Vote, note: 'Puts options to those it may ask.' },
  ask_user: {
    label: 'Ask you questions',
    Icon: MessageCircleQuestionMark,
    note: 'Waits for your answer in the chat.',
  },
  other_teams: {
    label: 'Ask other teams',
    Icon: Globe,
    note: 'Agents of your other teams, and public ones.',
  },
  plan: { label: 'Keep a plan', Icon: ListChecks, note: 'Shows long work as a checklist in the chat.' },
  project: {
    label: 'Work on a project',
    Icon: FolderCode,
    note: 'Follows the folder’s AGENTS.md or CLAUDE.md.',
  },
  memory: {
    label: 'Remember across chats',
    Icon: Brain,
    note: 'Keeps what you tell it to, and searches earlier chats.',
  },
};

export function Chip({ label, Icon, tone }: Look): ReactElement {
  return (
    <span className="chip" style={toned(tone)}>
      <Icon />
      {label}
    </span>
  );
}
