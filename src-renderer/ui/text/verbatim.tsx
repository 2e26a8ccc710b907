import { type ReactElement, useMemo, useState } from 'react';
import { Button } from '../controls/button';
import { counted } from './format';
import { type Block, diffBlocks, revealed } from './verbatim-text';
import './verbatim.css';

const FIRST_LINES = 16;
const FIRST_CHARS = 1200;

interface VerbatimProps {
  label: string;
  text: string;
  /** Set for what a person must judge: nothing in it is then invisible. */
  format?: 'command' | 'diff' | 'json' | 'text';
  /** It is whole from the start, where it has a pane to itself. */
  opened?: boolean;
}

/** Text exactly as it is. A long one is cut at a button, since a scroll bar can leave its end unnoticed. */
export function Verbatim({ label, text, format, opened = false }: VerbatimProps): ReactElement {
  const [whole, setWhole] = useState(opened);
  const { blocks, lineCount, isCut } = useMemo(() => {
    const all = text.replace(/\n$/, '');
    const shown = whole ? all : all.slice(0, FIRST_CHARS).split('\n', FIRST_LINES).join('\n');
    const plain: Block[] =
      format === 'diff' ? [] : [{ kind: 'plain', text: format ? revealed(shown) : shown }];
    return {
      blocks: format === 'diff' ? diffBlocks(shown.split('\n')) : plain,
      lineCount: all.split('\n').length,
      isCut: shown.length < all.length,
    };
  }, [text, format, whole]);
  return (
    <figure className="verbatim inset" aria-label={label} data-format={format}>
      <pre tabIndex={whole ? 0 : undefined}>
        {blocks.map((block, index) => (
          <span key={index} data-kind={block.kind}>
            {block.text}
          </span>
        ))}
      </pre>
      {isCut && (
        <Button look="quiet" onClick={() => setWhole(true)}>
          Show all ({counted(lineCount, 'line')})
        </Button>
      )}
    </figure>
  );
}
