// The panel of the run page that links to the run's parent and children.
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { RunOutline } from '../../../../core/model/run-status.js';
import type { RunWithRelated } from '../../../../core/store/read/related-runs.js';
import { pathTo } from '../../data/address.js';
import { Panel } from '../../parts/layout.js';
import { Mark, outlineLook } from '../../parts/marks.js';

const Related = ({ run, relation }: { run: RunOutline; relation: string }): ReactNode => (
  <li className="target">
    <div className="inline spread">
      <Link className="cover" href={pathTo('runs', run.id)}>
        <strong>{run.skill}</strong>
      </Link>
      <Mark look={outlineLook(run)} />
    </div>
    <span className="sub">{relation}</span>
  </li>
);

export function RelatedRuns({ run: { parent, children } }: { run: RunWithRelated }): ReactNode {
  if (!parent && children.length === 0) return null;
  return (
    <Panel title="Related runs">
      <ul className="rows">
        {parent && <Related run={parent} relation="Parent: it loaded this skill" />}
        {children.map((child) => (
          <Related key={child.id} run={child} relation="Child: this run loaded it" />
        ))}
      </ul>
    </Panel>
  );
}
