// The small teams that several specs open.
export const SOLO = { agents: [{ id: 'solo', description: 'Does it all.' }] };
export const PAIR = { agents: [{ id: 'lead' }, { id: 'worker' }], edges: [{ from: 'lead', to: 'worker' }] };
