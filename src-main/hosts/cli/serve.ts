import type { Transport } from '../../protocol/api';
import { endSignalled } from './host';
import { print, tell } from './output';

export async function serve(transport: Transport, pageFolder: string, port: number): Promise<void> {
  const { startWebHost } = await import('../web/server');
  const host = await startWebHost(transport, pageFolder, port);
  const ended = endSignalled();
  tell('Open this address in a browser. Whoever has it can use Muster as you. Ctrl-C ends the server.');
  print(host.url);
  await ended;
  await host.close();
}
