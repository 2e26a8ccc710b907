// Loaded only when a skill's file is opened, since CodeMirror is large.
import { indentWithTab } from '@codemirror/commands';
import { javascript } from '@codemirror/lang-javascript';
import { markdown } from '@codemirror/lang-markdown';
import { python } from '@codemirror/lang-python';
import { HighlightStyle, type LanguageSupport, indentUnit, syntaxHighlighting } from '@codemirror/language';
import { keymap, runScopeHandlers } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { EditorView, basicSetup } from 'codemirror';
import { type ReactElement, useEffect, useEffectEvent, useRef } from 'react';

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

function languageOf(path: string): LanguageSupport {
  if (/\.py$/i.test(path)) return python();
  return /\.md$/i.test(path) ? markdown() : javascript({ typescript: /ts$/i.test(path) });
}

interface EditorProps {
  path: string;
  /** Read once. To show another text, give the editor another key. */
  initial: string;
  onChange: (text: string) => void;
}

export function Editor({ path, initial, onChange }: EditorProps): ReactElement {
  const parent = useRef<HTMLDivElement>(null);
  const changed = useEffectEvent(onChange);
  const firstText = useEffectEvent(() => initial);

  useEffect(() => {
    const doc = firstText();
    const lineEnd = doc.includes('\r\n') ? '\r\n' : '\n';
    const view = new EditorView({
      doc,
      parent: parent.current ?? undefined,
      extensions: [
        basicSetup,
        keymap.of([indentWithTab]),
        languageOf(path),
        indentUnit.of(/\.py$/i.test(path) ? '    ' : '  '),
        syntaxHighlighting(COLOURS),
        THEME,
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ 'aria-label': 'Source' }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (docChanged) changed(state.doc.toJSON().join(lineEnd));
        }),
      ],
    });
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
  }, [path]);

  return <div ref={parent} className="editor" />;
}
