import { ChevronRight } from 'lucide-react';
import { type ComponentProps, type ReactElement, type ReactNode, useState } from 'react';

interface FoldProps extends ComponentProps<'details'> {
  summary: ReactNode;
  /** The arrow follows the summary. */
  trailing?: boolean;
  /** The summary is marked, as the timeline's selected row. */
  picked?: boolean;
  onFold?: (open: boolean) => void;
}

/** What it holds is mounted only while it is open, so a folded one loads nothing. */
export function Fold({ summary, trailing, picked, onFold, children, ...rest }: FoldProps): ReactElement {
  const [open, setOpen] = useState(rest.open);
  const arrow = <ChevronRight className="chevron" />;
  return (
    <details
      {...rest}
      open={open}
      onToggle={({ currentTarget }) => {
        setOpen(currentTarget.open);
        onFold?.(currentTarget.open);
      }}
    >
      <summary data-picked={picked}>
        {!trailing && arrow}
        {summary}
        {trailing && arrow}
      </summary>
      {open && children}
    </details>
  );
}
