import { once } from 'node:events';
import { createServer } from 'node:net';
import { codeOf, InputError, messageOf } from '../lib/errors.js';

export const LOOPBACK = '127.0.0.1';

export interface ListenAddress {
  host: string;
  port: number;
}

/** Fails, naming the flag that chose the address, unless a server can listen there. */
export async function requireFree({ host, port }: ListenAddress, flag: string): Promise<void> {
  const probe = createServer().listen(port, host);
  try {
    await once(probe, 'listening');
  } catch (error) {
    const cause = codeOf(error) === 'EADDRINUSE' ? 'the port is in use' : messageOf(error);
    throw new InputError(`Can't listen on ${host}:${port}: ${cause}. Choose another with ${flag}.`);
  }
  await once(probe.close(), 'close');
}
