// The least that an agent process can be: it connects with its ticket, says so, and echoes what it is sent.
import { Dealer } from 'zeromq';

process.once('disconnect', () => process.exit());
process.once('message', async ({ endpoint, key }) => {
  const socket = new Dealer({ routingId: key });
  socket.connect(endpoint);
  await socket.send('ready');
  for await (const [frame] of socket) await socket.send(frame);
});
