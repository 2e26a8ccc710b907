// A tree whose rows are all as high, so that it draws only those in sight.
import { ChevronRight, File, Folder, FolderOpen } from 'lucide-react';
import { type KeyboardEvent, type ReactElement, useRef, useState } from 'react';
import { CHANGE_LOOKS } from '../../entities/run/file-changes';
import { toned } from '../../ui/looks/tone';
import { revealed } from '../../ui/text/verbatim-text';
import { useRowsInSight } from '../../ui/use-rows-in-sight';
import { type Row, parentOf } from './rows';

const ROW_PX = 24;
const INDENT_PX = 12;
const OVERSCAN = 10;
/** Letters that are typed within this time spell one name. */
const TYPING_MS = 700;

function Cells({ row: { name, folder, change } }: { row: Row }): ReactElement {
  const look = change && CHANGE_LOOKS[change.change];
  const Icon = look?.Icon ?? (!folder ? File : folder.isOpen ? FolderOpen : Folder);
  return (
    <>
      <ChevronRight className="chevron" visibility={folder ? 'visible' : 'hidden'} />
      <Icon className="files-sign" style={look && toned(look.tone)} />
      <span className="clip files-name">{revealed(name)}</span>
      {folder?.isOpen && folder.note && !folder.hasChanges && (
        <span className="faint clip">{folder.note}</span>
      )}
      {look && (
        <span className="files-mark" style={toned(look.tone)} title={look.label} data-sign={look.label[0]} />
      )}
      {folder?.hasChanges && (
        <span className="files-mark" style={toned('amber')} title="Holds changes" data-sign="•" />
      )}
    </>
  );
}

function labelOf({ name, folder, change }: Row): string {
  const mark = change?.change ?? (folder?.hasChanges ? 'holds changes' : folder?.isOpen && folder.note);
  return mark ? `${name}, ${mark}` : name;
}

interface TreeProps {
  rows: Row[];
  cursor?: string;
  onMove: (row: Row) => void;
  onToggle: (row: Row) => void;
}

export function Tree({ rows, cursor, onMove, onToggle }: TreeProps): ReactElement {
  const scroller = useRef<HTMLDivElement>(null);
  const typed = useRef({ text: '', at: 0 });
  const [top, setTop] = useState(0);
  const inSight = useRowsInSight(scroller, ROW_PX);
  const current = rows.findIndex(({ path }) => path === cursor);

  function moveTo(wanted: number): void {
    const index = Math.max(0, Math.min(rows.length - 1, wanted));
    const [row, element] = [rows[index], scroller.current];
    if (!row || !element) return;
    const y = index * ROW_PX;
    element.scrollTop = Math.max(y + ROW_PX - element.clientHeight, Math.min(y, element.scrollTop));
    onMove(row);
  }

  function findTyped(letter: string, now: number): number {
    const text = (now - typed.current.at < TYPING_MS ? typed.current.text : '') + letter.toLowerCase();
    typed.current = { text, at: now };
    const fits = ({ name }: Row): boolean => name.toLowerCase().startsWith(text);
    const later = rows.findIndex((row, at) => at >= current + (text.length > 1 ? 0 : 1) && fits(row));
    return later < 0 ? rows.findIndex(fits) : later;
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const row = rows[current];
    const page = Math.max(1, inSight - 1);
    const by = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, Home: -Infinity, End: Infinity }[
      key
    ];
    const toggles =
      key === 'Enter' || key === ' ' || key === (row?.folder?.isOpen ? 'ArrowLeft' : 'ArrowRight');
    if (by !== undefined) moveTo(current + by);
    else if (toggles && row?.folder) onToggle(row);
    else if (toggles) moveTo(current);
    else if (key === 'ArrowRight') moveTo(current + 1);
    else if (key === 'ArrowLeft' || key.length === 1) {
      const found =
        key.length === 1
          ? findTyped(key, event.timeStamp)
          : rows.findIndex(({ path }) => path === parentOf(cursor ?? ''));
      if (found >= 0) moveTo(found);
    } else return;
    event.preventDefault();
    event.stopPropagation();
  }

  const first = Math.max(0, Math.min(top, rows.length - inSight) - OVERSCAN);
  const drawn = rows.slice(first, first + inSight + 2 * OVERSCAN);
  return (
    <div
      ref={scroller}
      className="files-tree"
      role="tree"
      aria-label="Workspace"
      tabIndex={0}
      aria-activedescendant={
        current >= first && current < first + drawn.length ? `file-${current}` : undefined
      }
      onKeyDown={onKeyDown}
      onScroll={({ currentTarget }) => setTop(Math.floor(currentTarget.scrollTop / ROW_PX))}
    >
      <div role="none" style={{ height: rows.length * ROW_PX }}>
        {drawn.map((row, at) => (
          <div
            key={`${row.path}${row.folder ? '/' : ''}`}
            id={`file-${first + at}`}
            className="row hoverable"
            role="treeitem"
            aria-label={labelOf(row)}
            aria-level={row.depth + 1}
            aria-posinset={row.place}
            aria-setsize={row.siblings}
            aria-expanded={row.folder?.isOpen}
            aria-selected={first + at === current}
            data-change={row.change?.change}
            title={row.path}
            style={{ top: (first + at) * ROW_PX, height: ROW_PX, paddingLeft: (row.depth + 0.5) * INDENT_PX }}
            onClick={() => (onMove(row), row.folder && onToggle(row))}
          >
            <Cells row={row} />
          </div>
        ))}
      </div>
    </div>
  );
}
