import type { ReactElement } from 'react';

/** Each line begins with `+`, `-` or a space. */
export function Diff({ lines }: { lines: string[] }): ReactElement {
  return (
    <pre className="drift box">
      {lines.map((line, at) => (
        <span key={at} data-sign={line[0]}>
          {line}
        </span>
      ))}
    </pre>
  );
}
