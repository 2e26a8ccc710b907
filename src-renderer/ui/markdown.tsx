import { Image } from 'lucide-react';
import {
  type ComponentProps,
  type ReactElement,
  type ReactNode,
  memo,
  useDeferredValue,
  useRef,
} from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import rehypeHighlight from 'rehype-highlight';
import remarkGfm from 'remark-gfm';
import { Boundary } from './boundary';
import { CopyButton } from './button';

/** Longer text is shown as it is, because parsing it at every token would stall the window. */
const MOST_PARSED_CHARS = 100_000;

/** Only web addresses become links, and they open outside the app. */
function Link({ href = '', children }: { href?: string; children?: ReactNode }): ReactElement {
  if (!/^https?:\/\//i.test(href)) return <span>{children}</span>;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

function CodeBlock({ children }: ComponentProps<'pre'>): ReactElement {
  const code = useRef<HTMLPreElement>(null);
  return (
    <div className="code-block">
      <pre ref={code}>{children}</pre>
      <CopyButton label="Copy code" text={() => code.current?.textContent ?? ''} />
    </div>
  );
}

const COMPONENTS: Components = {
  a: Link,
  pre: CodeBlock,
  // Loading an image would tell its server whatever the model put in the address.
  img: ({ src, alt }) => (
    <Link href={src}>
      <Image /> {alt || 'Image'}
    </Link>
  ),
};

const Parsed = memo(function Parsed({ text }: { text: string }): ReactElement {
  return (
    <ReactMarkdown remarkPlugins={[remarkGfm]} rehypePlugins={[rehypeHighlight]} components={COMPONENTS}>
      {text}
    </ReactMarkdown>
  );
});

/** Untrusted text as Markdown. HTML in it stays text. */
export function Markdown({ text }: { text: string }): ReactElement {
  const shown = useDeferredValue(text);
  const plain = <p className="plain-text">{shown}</p>;
  return (
    <div className="markdown">
      {shown.length > MOST_PARSED_CHARS ? (
        plain
      ) : (
        <Boundary fallback={() => plain}>
          <Parsed text={shown} />
        </Boundary>
      )}
    </div>
  );
}

export function Json({ value }: { value: unknown }): ReactElement {
  // No line of indented JSON can begin with a backtick, so nothing in it can close the fence.
  return <Markdown text={`\`\`\`json\n${JSON.stringify(value, null, 2)}\n\`\`\``} />;
}
