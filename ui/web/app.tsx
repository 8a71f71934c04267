// The frame of the web app: the sidebar, the connection status and the view for the current URL.
import {
  Blocks,
  Database,
  GitCompareArrows,
  LayoutDashboard,
  List,
  LogOut,
  SearchX,
  Settings,
  Unplug,
} from 'lucide-react';
import { type ReactNode, Suspense, lazy, useEffect, useRef } from 'react';
import { Link } from 'wouter';
import { usePathParts } from './data/address.js';
import { type Connection, useConnection } from './data/live.js';
import { useScanning, useSettings } from './data/service.js';
import logo from './logo.svg';
import { Page, Prose } from './parts/layout.js';
import { restartWords } from './parts/page-wording.js';
import { ErrorBoundary, Empty, Loading } from './parts/states.js';
import { CompareView } from './views/compare/compare.js';
import { OverviewView } from './views/overview/overview.js';
import { RunView } from './views/run/run.js';
import { RunsView } from './views/runs/runs.js';
import { SessionView } from './views/session.js';
import { SettingsView } from './views/settings/settings.js';
import { SkillView } from './views/skills/skill.js';
import { SkillsView } from './views/skills/skills.js';

const SqlView = lazy(() => import('./views/sql/sql.js'));

const SECTIONS = [
  ['', 'Overview', LayoutDashboard],
  ['runs', 'Runs', List],
  ['skills', 'Skills', Blocks],
  ['compare', 'Compare', GitCompareArrows],
  ['sql', 'SQL', Database],
  ['settings', 'Settings', Settings],
] as const;

function viewAt([section = '', name, ...rest]: string[]): ReactNode {
  if (section === '') return <OverviewView />;
  if (section === 'runs') return name ? <RunView id={name} /> : <RunsView />;
  if (section === 'sessions' && name) return <SessionView id={name} />;
  if (section === 'skills') return name ? <SkillView name={name} /> : <SkillsView />;
  if (section === 'compare') return <CompareView tab={name} name={rest[0]} />;
  if (section === 'sql') return <SqlView />;
  if (section === 'settings') return <SettingsView tab={name} />;
  return (
    <Page title="Not found">
      <Empty icon={SearchX} title="There is no page at this address">
        <Link href="/">Go to the overview</Link>
      </Empty>
    </Page>
  );
}

const CONNECTIONS: Record<Connection, [tone: string, word: string]> = {
  connecting: ['quiet', 'Connecting'],
  live: ['good', 'Live'],
  lost: ['doubt', 'Disconnected'],
};

/** A form cannot do this, as the Content-Security-Policy lets none be sent. */
function signOut(): void {
  // If the service is down, it has forgotten every sign-in already.
  const leave = (): void => location.assign('/sign-in');
  fetch('/sign-out', { method: 'POST' }).then(leave, leave);
}

export function App(): ReactNode {
  const parts = usePathParts();
  const path = parts.join('/');
  const section = parts[0] === 'sessions' ? 'runs' : (parts[0] ?? '');
  const connection = useConnection();
  const [tone, word] = useScanning() && connection === 'live' ? ['accent', 'Reading history'] : CONNECTIONS[connection];
  const deployment = useSettings().data?.deployment;
  const main = useRef<HTMLElement>(null);
  // Scroll a new view to its top, and focus it if the link that had the focus is gone.
  useEffect(() => {
    main.current?.scrollTo({ top: 0 });
    if (document.activeElement === document.body) main.current?.focus();
  }, [path]);
  return (
    <div className="shell">
      <header className="sidebar">
        <Link className="brand" href="/">
          <img src={logo} alt="" width={22} height={22} /> sri
        </Link>
        <nav aria-label="Views">
          {SECTIONS.map(([name, title, Icon]) => (
            <Link key={name} href={`/${name}`} aria-current={name === section ? 'page' : undefined}>
              <Icon size={16} /> {title}
            </Link>
          ))}
        </nav>
        <span className={`connection ${tone}`} role="status">
          <i /> {word}
        </span>
        {deployment?.mode === 'team' && (
          <button type="button" onClick={signOut}>
            <LogOut size={16} /> Sign out
          </button>
        )}
      </header>
      <main ref={main} tabIndex={-1}>
        {connection === 'lost' && (
          <div className="banner" role="alert">
            <Unplug size={18} />
            <p>
              <strong>The service does not answer,</strong> so this may be out of date.{' '}
              <Prose text={restartWords(deployment, location.port || '80')} />, and the page reconnects by itself.
            </p>
          </div>
        )}
        {deployment?.demo && (
          <p className="notice">
            <strong>These runs are samples,</strong> and nothing is kept. <code>sri ui</code> opens your own.
          </p>
        )}
        <ErrorBoundary key={path}>
          <Suspense fallback={<Loading what="this view" />}>{viewAt(parts)}</Suspense>
        </ErrorBoundary>
      </main>
    </div>
  );
}
