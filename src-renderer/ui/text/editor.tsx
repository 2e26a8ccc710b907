// Loaded only when a file is opened, since CodeMirror is large.
import { indentWithTab } from '@codemirror/commands';
import { javascript } from '@codemirror/lang-javascript';
import { markdown } from '@codemirror/lang-markdown';
import { python } from '@codemirror/lang-python';
import { yaml } from '@codemirror/lang-yaml';
import { HighlightStyle, type LanguageSupport, indentUnit, syntaxHighlighting } from '@codemirror/language';
import { type Diagnostic, setDiagnostics } from '@codemirror/lint';
import { EditorState, Transaction } from '@codemirror/state';
import { keymap, runScopeHandlers } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { EditorView, basicSetup } from 'codemirror';
import { type ReactElement, useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react';

/** The colours of code in the chat. As tokens, they follow the theme. */
const COLOURS = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], color: 'var(--violet)' },
  { tag: [tags.string, tags.regexp], color: 'var(--green)' },
  { tag: [tags.number, tags.typeName, tags.className], color: 'var(--amber)' },
  { tag: [tags.propertyName, tags.function(tags.variableName), tags.link], color: 'var(--blue)' },
  { tag: [tags.comment, tags.meta], color: 'var(--ink-faint)' },
  { tag: [tags.heading, tags.strong], fontWeight: '600' },
  { tag: tags.emphasis, fontStyle: 'italic' },
]);

const SELECTED = 'color-mix(in srgb, var(--accent) 25%, transparent)';

const THEME = EditorView.theme({
  '&': { height: '100%', fontSize: 'var(--text-sm)' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'var(--mono)', lineHeight: '1.6' },
  '.cm-content:focus-visible': { outline: 'none' },
  '.cm-gutters': { border: 'none', background: 'var(--sunken)', color: 'var(--ink-faint)' },
  '.cm-activeLine, .cm-activeLineGutter': { background: 'var(--hover)' },
  '.cm-cursor': { borderLeftColor: 'var(--ink)' },
  '.cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground': {
    background: SELECTED,
  },
  '.cm-tooltip, .cm-panels, .cm-button, .cm-textfield, .cm-foldPlaceholder': {
    borderColor: 'var(--line-strong)',
    background: 'var(--raised)',
    color: 'var(--ink)',
  },
});

/** After Escape, Tab leaves the editor for this long. */
const TAB_LEAVES_MS = 2000;

function languageOf(path: string): LanguageSupport | [] {
  if (/\.py$/i.test(path)) return python();
  if (/\.(ya?ml|json)$/i.test(path)) return yaml();
  if (/\.md$/i.test(path)) return markdown();
  return /\.[cm]?[jt]sx?$/i.test(path)
    ? javascript({ typescript: /tsx?$/i.test(path), jsx: /x$/i.test(path) })
    : [];
}

export interface Fault extends Pick<Diagnostic, 'message' | 'severity'> {
  line: number;
}

/** Replaces only the stretch that differs, so that the cursor and the scroll position stay. */
function showText(view: EditorView, text: string): void {
  const [old, next] = [view.state.doc.toString(), text.replace(/\r\n?/g, '\n')];
  if (old === next) return;
  const most = Math.min(old.length, next.length);
  let [start, end] = [0, 0];
  while (start < most && old[start] === next[start]) start++;
  while (start + end < most && old.at(-1 - end) === next.at(-1 - end)) end++;
  view.dispatch({
    changes: { from: start, to: old.length - end, insert: next.slice(start, next.length - end) },
    annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)],
  });
}

function showFaults(view: EditorView, faults: Fault[]): void {
  const { doc } = view.state;
  const diagnostics = faults.map(({ line, ...rest }): Diagnostic => {
    const { from, to, text } = doc.line(Math.min(line, doc.lines));
    return { ...rest, from: from + Math.max(0, text.search(/\S/)), to };
  });
  view.dispatch(setDiagnostics(view.state, diagnostics));
}

function reveal(view: EditorView, id: string): void {
  const lines = view.state.doc.toJSON();
  const index = lines.findIndex((line) => /\bid"?: *["']?([^"',}#]+)/i.exec(line)?.[1]?.trim() === id);
  if (index < 0) return;
  const anchor = view.state.doc.line(index + 1).to;
  view.dispatch({
    selection: { anchor },
    effects: EditorView.scrollIntoView(anchor, { y: 'start', yMargin: 24 }),
  });
}

interface EditorProps {
  path: string;
  /** Read once. To show another text, give the editor another key. */
  initial: string;
  /** Keeps the editor in step with a text that also changes elsewhere. */
  text?: string;
  label?: string;
  faults?: Fault[];
  /** Goes to the line that says `id:` and this. */
  revealId?: string;
  /** Without it, the text can only be read. */
  onChange?: (text: string) => void;
}

export function Editor({
  path,
  initial,
  text,
  label = 'Source',
  faults,
  revealId,
  onChange,
}: EditorProps): ReactElement {
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const changed = useEffectEvent((typed: string) => onChange?.(typed));
  const readOnly = !onChange;
  const firstText = useEffectEvent(() => initial);

  useEffect(() => {
    const doc = firstText();
    const lineEnd = doc.includes('\r\n') ? '\r\n' : '\n';
    const view = new EditorView({
      doc,
      parent: parent.current ?? undefined,
      extensions: [
        basicSetup,
        readOnly ? EditorState.readOnly.of(true) : keymap.of([indentWithTab]),
        languageOf(path),
        indentUnit.of(/\.py$/i.test(path) ? '    ' : '  '),
        syntaxHighlighting(COLOURS),
        THEME,
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
        EditorView.updateListener.of(({ docChanged, state, transactions }) => {
          const isTyped = docChanged && !transactions.some((one) => one.annotation(Transaction.remote));
          if (isTyped) changed(state.doc.toJSON().join(lineEnd));
        }),
      ],
    });
    editor.current = view;
    // The dialog around the editor listens on the document, and would close.
    const keepEscape = (event: KeyboardEvent): void => {
      if (event.key !== 'Escape' || !view.dom.contains(document.activeElement)) return;
      event.stopPropagation();
      if (!runScopeHandlers(view, event, 'editor')) view.setTabFocusMode(TAB_LEAVES_MS);
    };
    window.addEventListener('keydown', keepEscape, true);
    return () => {
      window.removeEventListener('keydown', keepEscape, true);
      view.destroy();
    };
  }, [path, label, readOnly]);

  // At once, since a text that is shown late would undo what was typed in between.
  useLayoutEffect(() => {
    if (editor.current && text !== undefined) showText(editor.current, text);
  }, [text]);

  const marked = JSON.stringify(faults);
  useEffect(() => {
    if (editor.current && marked) showFaults(editor.current, JSON.parse(marked) as Fault[]);
  }, [marked]);

  useEffect(() => {
    if (editor.current && revealId !== undefined && !editor.current.hasFocus)
      reveal(editor.current, revealId);
  }, [revealId]);

  return <div ref={parent} className="editor" />;
}
