import type { ReactElement } from 'react';

export function Notes({ title, notes }: { title: string; notes: string[] }): ReactElement | null {
  if (notes.length === 0) return null;
  return (
    <section className="exchange-notes inset" aria-label={title}>
      <h3>{title}</h3>
      <ul>
        {notes.map((note) => (
          <li key={note}>{note}</li>
        ))}
      </ul>
    </section>
  );
}
