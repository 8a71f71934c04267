// The Settings page and its tabs.
import './settings.css';
import type { ReactNode } from 'react';
import { Page, Tabs } from '../../parts/layout.js';
import { Adapters } from './adapters.js';
import { Exports } from './exports.js';
import { Imports } from './imports.js';
import { Pipelines } from './pipelines.js';
import { Deployment, Privacy } from './service.js';

export function SettingsView({ tab = '' }: { tab: string | undefined }): ReactNode {
  return (
    <Page title="Settings">
      <Tabs
        base="/settings"
        chosen={tab}
        tabs={{
          '': { title: 'Adapters', content: <Adapters /> },
          pipelines: { title: 'Pipelines', content: <Pipelines /> },
          privacy: { title: 'Privacy', content: <Privacy /> },
          imports: { title: 'Imports', content: <Imports /> },
          exports: { title: 'Export', content: <Exports /> },
          deployment: { title: 'Deployment', content: <Deployment /> },
        }}
      />
    </Page>
  );
}
