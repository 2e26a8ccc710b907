// How a skill looks, wherever it is shown.
import {
  ChartColumn,
  FileDiff,
  FileOutput,
  FilePen,
  FilePlus,
  FileSearch,
  FileText,
  FileX,
  FlaskConical,
  FolderTree,
  Globe,
  type LucideIcon,
  MessageSquare,
  Puzzle,
  Search,
  SquareTerminal,
  Table,
  Undo2,
} from 'lucide-react';
import { type ReactElement, createElement } from 'react';

const ICONS = new Map<string, LucideIcon>([
  ['web_search', Search],
  ['fetch_url', Globe],
  ['read_document', FileText],
  ['search_files', FileSearch],
  ['search_documents', FileSearch],
  ['list_files', FolderTree],
  ['query_table', Table],
  ['draw_chart', ChartColumn],
  ['write_file', FilePlus],
  ['edit_file', FilePen],
  ['move_file', FileOutput],
  ['delete_file', FileX],
  ['show_changes', FileDiff],
  ['undo_change', Undo2],
  ['write_tests', FilePen],
  ['run_command', SquareTerminal],
  ['run_test', FlaskConical],
  // An outside coding agent's prompt, and the kinds of its calls.
  ['prompt', MessageSquare],
  ['read', FileText],
  ['search', FileSearch],
  ['edit', FilePen],
  ['move', FileOutput],
  ['delete', FileX],
  ['execute', SquareTerminal],
  ['fetch', Globe],
]);

export const iconOfSkill = (name: string): LucideIcon => ICONS.get(name) ?? Puzzle;

export function SkillIcon({ name }: { name: string }): ReactElement {
  return createElement(iconOfSkill(name));
}
