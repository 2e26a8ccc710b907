import './jitless';
import '@fontsource-variable/inter/index.css';
import '../ui/index.css';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { connectStores } from '../state/connect';
import { useSettings } from '../state/settings';
import { App } from './app';

useSettings.subscribe(({ theme }) => {
  document.documentElement.dataset.theme = theme;
});
connectStores();

const root = document.querySelector('#root');
if (root)
  createRoot(root).render(
    <StrictMode>
      <App />
    </StrictMode>,
  );
