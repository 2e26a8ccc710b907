import './wake';
import './jitless';
import '@fontsource-variable/inter/index.css';
import '../ui/index.css';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { connectStores } from '../state/connect';
import { useSettings } from '../state/settings';
import { useTeam } from '../state/team';
import { showTonesOf } from '../ui/agent';
import { loadMarkdown } from '../ui/markdown';
import { App } from './app';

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
