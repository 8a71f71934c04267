// The building blocks of every view: pages, panels, tabs and text.
import { ChevronRight } from 'lucide-react';
import { Fragment, type ReactNode, useId } from 'react';
import { Link } from 'wouter';
import { fullTime, shortTime } from './format.js';
import { forPage } from './page-wording.js';

interface PageProps {
  title: string;
  /** The parent view, for the breadcrumb. */
  under?: [name: string, href: string];
  actions?: ReactNode;
  /** Takes the whole window, and scrolls within itself. */
  full?: boolean;
  children: ReactNode;
}

export function Page({ title, under, actions, full, children }: PageProps): ReactNode {
  return (
    <>
      <title>{`${title} · sri`}</title>
      <header className="page-head">
        {under && (
          <>
            <Link href={under[1]}>{under[0]}</Link>
            <ChevronRight size={14} className="dim" />
          </>
        )}
        <h1 className="clip">{title}</h1>
        <div className="actions">{actions}</div>
      </header>
      <div className={full ? 'page full' : 'page'}>{children}</div>
    </>
  );
}

interface PanelProps {
  title: string;
  note?: ReactNode;
  actions?: ReactNode;
  className?: string;
  children: ReactNode;
}

export function Panel({ title, note, actions, className = '', children }: PanelProps): ReactNode {
  const id = useId();
  return (
    <section className={`panel ${className}`} aria-labelledby={id}>
      <header>
        <h2 id={id}>{title}</h2>
        {note && <span className="dim">{note}</span>}
        {actions && <div className="actions">{actions}</div>}
      </header>
      {children}
    </section>
  );
}

/** Names and values. One without a value is left out. */
export function Facts({ of }: { of: Record<string, ReactNode> }): ReactNode {
  const given = Object.entries(of).filter(([, value]) => value != null && value !== false && value !== '');
  return (
    <dl className="facts">
      {given.map(([name, value]) => (
        <Fragment key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}

interface TabsProps {
  /** The path of the first tab. Each other tab adds its name to that path. */
  base: string;
  chosen: string;
  tabs: Record<string, { title: string; content: ReactNode }>;
}

export function Tabs({ base, chosen, tabs }: TabsProps): ReactNode {
  const shown = Object.hasOwn(tabs, chosen) ? chosen : '';
  return (
    <>
      <nav className="tabs" aria-label="Tabs">
        {Object.entries(tabs).map(([name, { title }]) => (
          <Link key={name} href={name ? `${base}/${name}` : base} aria-current={name === shown ? 'page' : undefined}>
            {title}
          </Link>
        ))}
      </nav>
      {tabs[shown]?.content}
    </>
  );
}

export const When = ({ at }: { at: string | number }): ReactNode => (
  <time dateTime={new Date(at).toISOString()} title={fullTime(at)}>
    {shortTime(at)}
  </time>
);

/** Shows one of sri's own messages, with text between backticks as code. Never for a bare name or path. */
export const Prose = ({ text }: { text: string }): ReactNode =>
  forPage(text)
    .split(/`([^`]+)`/)
    .map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part));

export const Paragraph = ({ text, className }: { text: string; className?: string }): ReactNode => (
  <p className={className}>
    <Prose text={text} />
  </p>
);
