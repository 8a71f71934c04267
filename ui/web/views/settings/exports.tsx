// The Export tab: the health of each exporter.
import { Send } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ExporterHealth } from '../../../../pipelines/export/health.js';
import { POLLED, useApi } from '../../data/api.js';
import { count, fullTime } from '../../parts/format.js';
import { Facts, Panel } from '../../parts/layout.js';
import { Mark, bad, good, unseen } from '../../parts/marks.js';
import { Answer, Empty } from '../../parts/states.js';

const LOOKS = { idle: unseen('Nothing sent yet'), ok: good('Healthy'), failing: bad('Failing') };

function Destination({ health }: { health: ExporterHealth }): ReactNode {
  const { exporter, configured, status, cursor, sent, pending, open, refused, rejected, last_error } = health;
  const things = health.server ? 'Events' : 'Runs';
  const held = [open > 0 && `${count(open)} still open`, refused > 0 && `${count(refused)} refused`].filter(Boolean);
  return (
    <Panel
      title={exporter}
      note={!configured && 'only when sri export names it'}
      actions={<Mark look={LOOKS[status]} badge />}
    >
      <Facts
        of={{
          Server: health.server,
          Checkpoint: `${health.server ? 'Record' : 'Revision'} ${count(cursor)}`,
          [`${things} sent`]: count(sent),
          [`${things} pending`]: count(pending) + (held.length > 0 ? ` (${held.join(', ')})` : ''),
          'Dropped by the backend': rejected > 0 && count(rejected),
          'Last success': health.last_success_at ? fullTime(health.last_success_at) : 'Never',
          'Last error': last_error && (
            <span className={status === 'failing' ? 'toned bad' : undefined}>
              {last_error.message} <span className="sub">{fullTime(last_error.at)}</span>
            </span>
          ),
          'Next try': health.retry_at && fullTime(health.retry_at),
        }}
      />
      {status === 'failing' && (
        <p className="dim">
          Pending data is kept. Fix the cause, and <code>sri export</code> tries again at once.
        </p>
      )}
    </Panel>
  );
}

export function Exports(): ReactNode {
  return (
    <Answer to={useApi<ExporterHealth[]>('/exporters', {}, POLLED)} what="the export destinations">
      {(all) =>
        all.length > 0 ? (
          <>
            <p className="dim">Where copies of the runs are sent. Export is independent of where sri is deployed.</p>
            <div className="halves">
              {all.map((health) => (
                <Destination key={health.exporter} health={health} />
              ))}
            </div>
          </>
        ) : (
          <Empty icon={Send} title="Nothing is exported">
            To send runs to a tracing backend, add an exporter to the config, or run `sri export --otlp URL`. That is
            independent of where sri is deployed.
          </Empty>
        )
      }
    </Answer>
  );
}
