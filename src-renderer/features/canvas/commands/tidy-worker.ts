import { type Wiring, placeAgents } from '../../../entities/team/layout';

addEventListener('message', ({ data }: MessageEvent<Wiring>) =>
  postMessage(placeAgents(data).map(({ position }) => position)),
);
