import { type ComponentType, type ReactElement, useDeferredValue, useEffect } from 'react';
import { create } from 'zustand';
import { Boundary } from '../boundary';
import { blocksOf } from './markdown-blocks';

/** Longer text is shown as it is, because parsing it at every token would stall the window. */
const MOST_PARSED_CHARS = 100_000;

const useParser = create<{ parser?: { Parsed: ComponentType<{ text: string }> } }>(() => ({}));

/** The parser and its grammars are a quarter of the page's code, and a launch needs none of it. */
export function loadMarkdown(): void {
  // Without it, text stays plain.
  import('./markdown-parsed').then((parser) => useParser.setState({ parser }), console.error);
}

/** Untrusted text as Markdown. HTML in it stays text. While it is `growing`, only its last block is parsed again. */
export function Markdown({ text, growing }: { text: string; growing?: boolean }): ReactElement {
  const deferred = useDeferredValue(growing ? undefined : text);
  // Deferred text would take a frame of its own.
  const shown = deferred ?? text;
  const { parser } = useParser();
  useEffect(() => {
    if (!parser) loadMarkdown();
  }, [parser]);
  const plain = <p className="plain-text">{shown}</p>;
  return (
    <div className="markdown">
      {!parser || shown.length > MOST_PARSED_CHARS ? (
        plain
      ) : (
        <Boundary fallback={() => plain}>
          {(growing ? blocksOf(shown) : [shown]).map((block, at) => (
            <parser.Parsed key={at} text={block} />
          ))}
        </Boundary>
      )}
    </div>
  );
}

export function Json({ value }: { value: unknown }): ReactElement {
  // No line of indented JSON can begin with a backtick, so nothing in it can close the fence.
  return <Markdown text={`\`\`\`json\n${JSON.stringify(value, null, 2)}\n\`\`\``} />;
}
