// The SQL page: the editor, the result, the recipes and the schema.
import './sql.css';
import type { EditorView } from '@codemirror/view';
import { Play, Table2 } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { Link } from 'wouter';
import type { AnswerOf } from '../../../../pipelines/operations/index.js';
import { cache, useApi } from '../../data/api.js';
import { Page, Panel } from '../../parts/layout.js';
import { Answer, Empty } from '../../parts/states.js';
import { Editor, setText } from './editor.js';
import { addressOf, draftFor, saveDraft, showQuery, useShownQuery } from './query-state.js';
import { Result, resultKey } from './result.js';

const FIRST_QUERY = `select id, skill, agent, verdict, adherence, first_boundary, started_at
from runs
order by started_at desc
limit 100`;

function Schema({ views, insert }: { views: AnswerOf<'schema'>; insert: (name: string) => void }): ReactNode {
  return views.map(({ name, meaning, columns }) => (
    <details key={name} className="schema">
      <summary className="target" title={meaning}>
        <code>{name}</code>
      </summary>
      <p className="sub">{meaning}</p>
      {columns.map((column) => (
        <button
          key={column.name}
          type="button"
          className="target"
          title={column.meaning}
          onClick={() => insert(column.name)}
        >
          <code>{column.name}</code>
          <span className="dim clip">{column.type}</span>
        </button>
      ))}
    </details>
  ));
}

export default function SqlView(): ReactNode {
  const sql = useShownQuery();
  const editor = useRef<EditorView>(null);
  const schema = useApi<AnswerOf<'schema'>>('/sql/schema');
  const recipes = useApi<AnswerOf<'recipes'>>('/sql/recipes');
  useEffect(() => {
    const text = draftFor(sql) ?? (sql || FIRST_QUERY);
    setText(editor.current, text);
    saveDraft(text);
  }, [sql]);
  const run = (): void => {
    const typed = editor.current?.state.doc.toString() ?? '';
    if (typed === sql) void cache.resetQueries({ queryKey: resultKey(sql) });
    else if (typed.trim()) showQuery(typed);
  };
  // The recipe may be the one in the address already, with its text edited since.
  const load = (recipe: string): void => {
    setText(editor.current, recipe);
    void cache.resetQueries({ queryKey: resultKey(recipe) });
    editor.current?.dom.scrollIntoView({ block: 'nearest' });
  };
  const insert = (name: string): void => {
    editor.current?.dispatch(editor.current.state.replaceSelection(name));
    editor.current?.focus();
  };
  const runButton = (
    <>
      <span className="dim">{navigator.userAgent.includes('Mac') ? '⌘' : 'Ctrl'} + Enter</span>
      <button type="button" className="button primary" onClick={run}>
        <Play size={13} /> Run
      </button>
    </>
  );
  return (
    <Page title="SQL">
      <div className="with-side">
        <div className="stack">
          <Panel title="Query" note="one SELECT, in DuckDB's SQL" actions={runButton} className="query">
            <Editor views={schema.data} onRun={run} editor={editor} />
          </Panel>
          {sql ? (
            <Result key={sql} sql={sql} />
          ) : (
            <Empty icon={Table2} title="Run the query, or pick a recipe">
              A query can only read.
            </Empty>
          )}
        </div>
        <div className="stack">
          <Panel title="Recipes">
            <Answer to={recipes} what="the recipes">
              {(all) => (
                <ul className="recipes">
                  {all.map((recipe) => (
                    <li key={recipe.name} className={recipe.sql === sql ? 'target chosen' : 'target'}>
                      <Link
                        className="cover"
                        href={addressOf(recipe.sql)}
                        title={recipe.name}
                        onClick={() => load(recipe.sql)}
                      >
                        {recipe.description}
                      </Link>
                    </li>
                  ))}
                </ul>
              )}
            </Answer>
          </Panel>
          <Panel title="Schema">
            <Answer to={schema} what="the schema">
              {(views) => <Schema views={views} insert={insert} />}
            </Answer>
          </Panel>
        </div>
      </div>
    </Page>
  );
}
