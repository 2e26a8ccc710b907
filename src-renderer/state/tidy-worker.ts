import { type Wiring, placeAgents } from './layout';

addEventListener('message', ({ data }: MessageEvent<Wiring>) =>
  postMessage(placeAgents(data).map(({ position }) => position)),
);
