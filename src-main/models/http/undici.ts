// The parts of undici that a model call needs, joined as its entry joins them. That would also load its fetch,
// WebSocket, caches and mocks, and Node's own fetch with them, in every agent and on the window's thread.
import methods from 'undici/lib/api/index.js';
import Dispatcher from 'undici/lib/dispatcher/dispatcher.js';

export { default as Agent } from 'undici/lib/dispatcher/agent.js';
export { default as EnvHttpProxyAgent } from 'undici/lib/dispatcher/env-http-proxy-agent.js';
export { default as redirect } from 'undici/lib/interceptor/redirect.js';

Object.assign(Dispatcher.prototype, methods);
