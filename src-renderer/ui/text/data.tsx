// A typed result, as fields or a table. Its texts stay text.
import type { ReactElement } from 'react';
import { asText } from '@domain/messages';
import { isRecord } from '@domain/record';
import { TableHead } from '../table-head';
import { FactList } from './facts';
import './data.css';

const MOST_ITEMS = 200;
const MOST_COLUMNS = 12;
const MOST_DEPTH = 4;

/** For one line or cell. */
export function inWords(value: unknown): string {
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  const isPlainList = Array.isArray(value) && value.every((item) => typeof item !== 'object');
  return isPlainList ? value.map(inWords).join(', ') : asText(value ?? '');
}

function List({ items, depth }: { items: unknown[]; depth: number }): ReactElement {
  const shown = items.slice(0, MOST_ITEMS);
  const columns = [...new Set(shown.filter(isRecord).flatMap(Object.keys))];
  const isTable =
    columns.length > 0 &&
    columns.length <= MOST_COLUMNS &&
    shown.every((one) => one === null || isRecord(one));
  return (
    <>
      {isTable ? (
        <table>
          <TableHead columns={columns} />
          <tbody>
            {shown.map((row, at) => (
              <tr key={at}>
                {columns.map((name) => (
                  <td key={name}>
                    <Part
                      value={isRecord(row) && Object.hasOwn(row, name) ? row[name] : null}
                      depth={depth + 1}
                    />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      ) : (
        <ol>
          {shown.map((item, at) => (
            <li key={at}>
              <Part value={item} depth={depth} />
            </li>
          ))}
        </ol>
      )}
      {items.length > shown.length && <p className="faint">And {items.length - shown.length} more.</p>}
    </>
  );
}

function Part({ value, depth }: { value: unknown; depth: number }): ReactElement {
  const isEmpty =
    value === null || value === '' || (typeof value === 'object' && Object.keys(value).length === 0);
  if (isEmpty) return <span className="faint">None</span>;
  if (typeof value !== 'object' || depth > MOST_DEPTH) return <>{inWords(value)}</>;
  if (Array.isArray(value)) return <List items={value} depth={depth + 1} />;
  const fields = Object.entries(value).slice(0, MOST_ITEMS);
  return (
    <FactList
      facts={fields.map(([name, one]) => [name, <Part key={name} value={one} depth={depth + 1} />])}
    />
  );
}

export function Data({ value }: { value: unknown }): ReactElement {
  return (
    <div className="data box">
      <Part value={value} depth={0} />
    </div>
  );
}
