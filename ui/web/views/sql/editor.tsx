// The CodeMirror query editor of the SQL page.
import {
  type CompletionSource,
  acceptCompletion,
  autocompletion,
  closeBrackets,
  completionStatus,
  ifNotIn,
  moveCompletionSelection,
  selectedCompletion,
} from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { PostgreSQL, sql } from '@codemirror/lang-sql';
import { HighlightStyle, bracketMatching, syntaxHighlighting } from '@codemirror/language';
import { Compartment } from '@codemirror/state';
import { EditorView, keymap, lineNumbers, tooltips } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { type ReactNode, type RefObject, useEffect, useEffectEvent, useRef } from 'react';
import type { AnswerOf } from '../../../../pipelines/operations/index.js';
import { columnsInScope } from './columns-in-scope.js';
import { saveDraft } from './query-state.js';

const THEME = EditorView.theme({
  '&': { minHeight: '170px', maxHeight: '45vh', fontSize: '13px' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { flexGrow: 1, fontFamily: 'var(--mono)', lineHeight: '1.65' },
  '.cm-content': { padding: '10px 0', caretColor: 'var(--text)' },
  '.cm-gutters': { padding: '0 4px 0 8px', border: 'none', background: 'none', color: 'var(--dim)' },
  '.cm-tooltip': { border: '1px solid var(--line-strong)', background: 'var(--surface)', color: 'var(--text)' },
  '.cm-tooltip-autocomplete ul li[aria-selected]': { background: 'var(--accent-fill)', color: '#fff' },
});

const COLOURS = HighlightStyle.define([
  { tag: [tags.keyword, tags.typeName], color: 'var(--accent)' },
  { tag: tags.string, color: 'var(--good)' },
  { tag: [tags.number, tags.bool, tags.null], color: 'var(--doubt)' },
  { tag: tags.comment, color: 'var(--dim)' },
]);

/** Types over a selection. The browser would add an inline style, which the Content-Security-Policy forbids. */
const TYPING_OVER = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== 'insertText' || data === null || view.state.selection.main.empty) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: 'input.type' });
    return true;
  },
});

const language = new Compartment();

const completeColumns = (views: AnswerOf<'schema'>): CompletionSource =>
  ifNotIn(['String', 'LineComment', 'BlockComment'], (context) => {
    const word = context.matchBefore(/[\w.]*/);
    // After a dot, the language completes the columns of that one view.
    if (!word || word.text.includes('.') || (word.text === '' && !context.explicit)) return null;
    const columns = [...columnsInScope(context.state.doc.toString(), views)];
    return {
      from: word.from,
      options: columns.map(([label, detail]) => ({ label, detail, boost: 1 })),
      validFor: /^\w*$/,
    };
  });

/**
 * No completion is chosen at first, so that Enter starts a new line. Tab then takes the best one. While completions are
 * still being worked out, Tab does nothing, because a quick typist does not mean to leave the editor.
 */
function acceptBest(view: EditorView): boolean {
  if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
  return acceptCompletion(view) || completionStatus(view.state) === 'pending';
}

export function setText(view: EditorView | null, text: string): void {
  if (view && view.state.doc.toString() !== text)
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text }, scrollIntoView: true });
}

interface EditorProps {
  views: AnswerOf<'schema'> | undefined;
  onRun: () => void;
  editor: RefObject<EditorView | null>;
}

export function Editor({ views, onRun, editor }: EditorProps): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const run = useEffectEvent(onRun);
  useEffect(() => {
    // In a shadow root CodeMirror adopts its style sheets. Elsewhere it adds a <style>, which the CSP forbids.
    const element = host.current as HTMLElement;
    const root = element.shadowRoot ?? element.attachShadow({ mode: 'open' });
    const keys = [
      { key: 'Mod-Enter', run: () => (run(), true) },
      { key: 'Tab', run: acceptBest },
    ];
    const extensions = [
      keymap.of([...keys, ...defaultKeymap, ...historyKeymap]),
      [
        history(),
        lineNumbers(),
        bracketMatching(),
        closeBrackets(),
        autocompletion({ icons: false, selectOnOpen: false, interactionDelay: 0 }),
      ],
      [THEME, syntaxHighlighting(COLOURS), EditorView.lineWrapping, tooltips({ position: 'absolute' })],
      EditorView.contentAttributes.of({ 'aria-label': 'Query' }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && saveDraft(state.doc.toString())),
      TYPING_OVER,
      language.of([]),
    ];
    const view = new EditorView({ root, parent: root, extensions });
    editor.current = view;
    return () => view.destroy();
  }, [editor]);
  useEffect(() => {
    const schema = Object.fromEntries(
      views?.map(({ name, columns }) => [name, columns.map((each) => each.name)]) ?? [],
    );
    editor.current?.dispatch({
      effects: language.reconfigure([
        sql({ dialect: PostgreSQL, schema }),
        PostgreSQL.language.data.of({ autocomplete: completeColumns(views ?? []) }),
      ]),
    });
  }, [editor, views]);
  return <div className="editor" ref={host} />;
}
