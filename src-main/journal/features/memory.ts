import { fail } from '../../domain/problem';
import { MEMORY_MAX, type MemoryNote, type NoteSource } from '../../protocol/events/memory';
import type { Database } from '../database';

type Row = Omit<MemoryNote, 'source'> & { source: string | null };

/** The notes that each team keeps across its chats. They outlast the runs that wrote them. */
export class Memory {
  constructor(private readonly database: Database) {}

  /** Oldest first. */
  notes(teamPath: string): MemoryNote[] {
    const sql =
      'SELECT id, text, source, created_at, edited_at FROM memory WHERE team_path = ? ORDER BY rowid';
    const rows = this.database.all<Row>(sql, teamPath);
    return rows.map((row) => ({ ...row, source: this.database.parse<NoteSource | null>(row.source) }));
  }

  note(teamPath: string, id: string): MemoryNote {
    return (
      this.notes(teamPath).find((note) => note.id === id) ??
      fail('not_found', `The team remembers no note with the id "${id}".`)
    );
  }

  /** Gives the note that is there already, if one has this id or text. */
  add(teamPath: string, id: string, text: string, source: NoteSource | null): MemoryNote {
    return this.database.synced(() => {
      const notes = this.notes(teamPath);
      const known = notes.find((note) => note.id === id || note.text === text);
      if (known) return known;
      requireRoom(notes, text);
      const sql = 'INSERT INTO memory VALUES (?, ?, ?, ?, ?, NULL)';
      this.database.run(sql, teamPath, id, text, source && JSON.stringify(source), Date.now());
      return this.note(teamPath, id);
    });
  }

  edit(teamPath: string, id: string, text: string): MemoryNote {
    return this.database.synced(() => {
      const others = this.notes(teamPath).filter((note) => note.id !== id);
      if (this.note(teamPath, id).text !== text) requireRoom(others, text);
      const sql = 'UPDATE memory SET text = ?, edited_at = ? WHERE team_path = ? AND id = ? AND text <> ?';
      this.database.run(sql, text, Date.now(), teamPath, id, text);
      return this.note(teamPath, id);
    });
  }

  remove(teamPath: string, id: string): void {
    const sql = 'DELETE FROM memory WHERE team_path = ? AND id = ?';
    this.database.synced(() => this.database.run(sql, teamPath, id));
  }
}

function requireRoom(others: MemoryNote[], text: string): void {
  const chars = others.reduce((sum, note) => sum + note.text.length, text.length);
  if (others.length < MEMORY_MAX.notes && chars <= MEMORY_MAX.chars) return;
  fail(
    'too_large',
    `The team's memory is full: it holds ${MEMORY_MAX.notes} notes, or ${MEMORY_MAX.chars} characters.`,
    { hint: 'Delete or shorten a note first.' },
  );
}
