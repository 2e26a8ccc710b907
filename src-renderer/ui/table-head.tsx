import type { ReactElement } from 'react';

export function TableHead({ columns }: { columns: string[] }): ReactElement {
  return (
    <thead>
      <tr>
        {columns.map((name, at) => (
          <th key={at} scope="col">
            {name}
          </th>
        ))}
      </tr>
    </thead>
  );
}
