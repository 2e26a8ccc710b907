import { ChevronRight } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';

/** What a folded section holds is not mounted, so it loads nothing. */
export function Section({
  title,
  folded,
  children,
}: {
  title: string;
  folded?: boolean;
  children: ReactNode;
}): ReactElement {
  const [open, setOpen] = useState(!folded);
  return (
    <details
      className="section"
      data-title={title}
      open={open}
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
    >
      <summary>
        {title}
        <ChevronRight className="chevron" />
      </summary>
      {open && <div className="stack">{children}</div>}
    </details>
  );
}
