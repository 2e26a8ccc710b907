// These come first, in this order: the first two must run before any other code, and features' styles override ui's.
import './start-engine';
import './jitless';
import '@fontsource-variable/inter/index.css';
import '../ui/index.css';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { useSettings } from '../entities/settings/store';
import { useTeam } from '../entities/team/store';
import { showTonesOf } from '../ui/looks/agent';
import { loadMarkdown } from '../ui/text/markdown';
import { App } from './app';
import { connectStores } from './connect';

useSettings.subscribe(({ theme }) => {
  document.documentElement.dataset.theme = theme;
});
useTeam.subscribe(({ team }) => showTonesOf(team.agents));
connectStores();
// After the launch, and before any answer can come.
setTimeout(loadMarkdown, 1000);

const root = document.querySelector('#root');
if (root)
  createRoot(root).render(
    <StrictMode>
      <App />
    </StrictMode>,
  );
