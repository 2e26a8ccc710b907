import { Image } from 'lucide-react';
import { type ComponentProps, type ReactElement, type ReactNode, memo, use, useRef } from 'react';
import ReactMarkdown, { type Components, type Options } from 'react-markdown';
import rehypeHighlight from 'rehype-highlight';
import rehypeKatex from 'rehype-katex';
import remarkGfm from 'remark-gfm';
import remarkMath from 'remark-math';
import { CopyButton } from '../controls/button';
import { AnchorContext } from './anchors';
import { asMeant } from './markdown-as-meant';

/** Only web addresses become links, and they open outside the app. */
function Link({ href = '', children }: { href?: string; children?: ReactNode }): ReactElement {
  const own = href.startsWith('#') && use(AnchorContext)?.(href.slice(1));
  if (own) return own;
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
    <div className="code-block box">
      <pre ref={code} tabIndex={0}>
        {children}
      </pre>
      <CopyButton label="Copy code" text={() => code.current?.textContent ?? ''} />
    </div>
  );
}

const COMPONENTS: Components = {
  a: Link,
  pre: CodeBlock,
  // The page has the first level, and a wide table scrolls by keyboard too.
  h1: ({ children }) => <h1 aria-level={2}>{children}</h1>,
  table: ({ children }) => <table tabIndex={0}>{children}</table>,
  input: ({ checked }) => <input type="checkbox" checked={checked} disabled aria-label="Done" />,
  // Loading an image would tell its server whatever the model put in the address.
  img: ({ src, alt }) => (
    <Link href={src}>
      <Image /> {alt || 'Image'}
    </Link>
  ),
};

/** Made once, since each use of the plugin would register every grammar again. */
const highlight = rehypeHighlight();
/** MathML needs no fonts or styles of KaTeX's. */
const REHYPE_PLUGINS: Options['rehypePlugins'] = [
  [rehypeKatex, { output: 'mathml', strict: false, maxSize: 10 }],
  () => highlight,
];
const REMARK_PLUGINS: Options['remarkPlugins'] = [remarkGfm, [remarkMath, { singleDollarTextMath: false }]];

export const Parsed = memo(function Parsed({ text }: { text: string }): ReactElement {
  return (
    <ReactMarkdown remarkPlugins={REMARK_PLUGINS} rehypePlugins={REHYPE_PLUGINS} components={COMPONENTS}>
      {asMeant(text)}
    </ReactMarkdown>
  );
});
