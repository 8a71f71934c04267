// The Compare page and its three tabs.
import './compare.css';
import type { ReactNode } from 'react';
import { Page, Tabs } from '../../parts/layout.js';
import { Experiment, Experiments } from './experiments.js';
import { Groups } from './groups.js';
import { TwoRuns } from './two-runs.js';

export function CompareView({ tab = '', name }: { tab: string | undefined; name: string | undefined }): ReactNode {
  return (
    <Page title="Compare">
      <Tabs
        base="/compare"
        chosen={tab}
        tabs={{
          '': { title: 'Two runs', content: <TwoRuns /> },
          groups: { title: 'Groups', content: <Groups /> },
          experiments: { title: 'Experiments', content: name ? <Experiment name={name} /> : <Experiments /> },
        }}
      />
    </Page>
  );
}
