import { diffWordsWithSpace } from 'diff';
import { CircleX, GitBranch, Hand } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { headOf, namesIn } from '@domain/words/comparison';
import type { ComparedRun, Comparison, Item } from '@protocol/views/comparison';
import { Button } from '../../ui/controls/button';
import { Chip } from '../../ui/looks/patterns';
import { counted } from '../../ui/text/format';

const ROWS_PER_PAGE = 100;
/** Texts that differ by more words than this are simply different, and marking them would only be noise. */
const MOST_EDITS = 120;
const KINDS: Record<Item['kind'], string> = {
  request: 'Request',
  reply: 'Reply',
  notice: 'Message',
  skill: 'Skill',
};

/** Each text, with the words marked that the other lacks. */
export function marked(a: string, b: string): [ReactNode, ReactNode] {
  const parts = diffWordsWithSpace(a, b, { maxEditLength: MOST_EDITS });
  if (!parts) return [a, b];
  return [
    parts.map(({ value, added, removed }, at) => !added && (removed ? <del key={at}>{value}</del> : value)),
    parts.map(({ value, added, removed }, at) => !removed && (added ? <ins key={at}>{value}</ins> : value)),
  ];
}

interface CellProps {
  item: Item | undefined;
  run: ComparedRun;
  depth: number;
  children: ReactNode;
}

function Cell({ item, run, depth, children }: CellProps): ReactElement {
  if (!item) return <td className="faint absent">Not in this run</td>;
  return (
    <td style={{ paddingLeft: 12 + Math.min(depth, 8) * 14 }}>
      <div className="row">
        <strong className="clip">{headOf(item, namesIn(run))}</strong>
        <span className="faint">{KINDS[item.kind]}</span>
        {item.failed && <Chip label="Failed" Icon={CircleX} tone="red" />}
        {item.by_hand && <Chip label="By hand" Icon={Hand} tone="amber" />}
      </div>
      <p className="plain-text compared-text">{children}</p>
    </td>
  );
}

function verdictOf(same: boolean, a?: Item, b?: Item): string {
  if (same) return 'Same';
  return a && b ? 'Differs' : `Only in ${a ? 'A' : 'B'}`;
}

export function ComparedRows({ comparison }: { comparison: Comparison }): ReactElement {
  const { rows, divergence, more } = comparison;
  const [shown, setShown] = useState(ROWS_PER_PAGE);
  return (
    <tbody aria-label="Messages and skill calls">
      {rows.slice(0, shown).map((row, index) => {
        if ('skipped' in row)
          return (
            <tr key={index} className="compared-fold">
              <td colSpan={3}>{row.skipped.toLocaleString('en')} more that are the same</td>
            </tr>
          );
        const { a, b, same, depth } = row;
        const isFirst = !same && a?.seq === divergence?.a?.seq && b?.seq === divergence?.b?.seq;
        const [left, right] = a && b && !same ? marked(a.text, b.text) : [a?.text, b?.text];
        return (
          <tr key={index} data-same={same} data-first={isFirst}>
            <th scope="row">
              {isFirst ? <Chip label="Diverges here" Icon={GitBranch} tone="amber" /> : verdictOf(same, a, b)}
            </th>
            <Cell item={a} run={comparison.a} depth={depth}>
              {left}
            </Cell>
            <Cell item={b} run={comparison.b} depth={depth}>
              {right}
            </Cell>
          </tr>
        );
      })}
      {(shown < rows.length || more > 0) && (
        <tr className="compared-fold">
          <td colSpan={3}>
            {shown < rows.length ? (
              <Button onClick={() => setShown(shown + ROWS_PER_PAGE)}>Show more</Button>
            ) : (
              `And ${counted(more, 'more difference')}.`
            )}
          </td>
        </tr>
      )}
    </tbody>
  );
}
