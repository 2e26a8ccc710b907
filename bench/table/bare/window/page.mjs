import { ReactFlow } from '@xyflow/react';
import '@xyflow/react/dist/style.css';
import { createElement } from 'react';
import { createRoot } from 'react-dom/client';

const ids = ['lead', 'researcher', 'coder', 'writer'];
const nodes = ids.map((id, at) => ({ id, data: { label: id }, position: { x: at ? 400 : 50, y: at * 120 } }));
const edges = ids.slice(1).map((target) => ({ id: target, source: 'lead', target }));

createRoot(document.querySelector('#root')).render(
  createElement(ReactFlow, { defaultNodes: nodes, defaultEdges: edges, fitView: true }),
);
