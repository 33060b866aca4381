import { once } from 'node:events';
import type { Command } from 'commander';
import { say } from '../print/output.js';
import { stopSignal } from './fleet.js';
import { storeOption } from './options.js';
import { DASHBOARD_PORT, portNumber } from './worker-options.js';

export function uiCommand(program: Command): void {
  program
    .command('ui')
    .description("serve a live, read-only dashboard of a store's runs, on loopback")
    .option('--port <port>', 'its port', portNumber, DASHBOARD_PORT)
    .addOption(storeOption)
    .action(async (flags: { port: number; store?: string }) => {
      const signal = stopSignal();
      const { startDashboard } = await import('../../ui/server.js');
      const dashboard = await startDashboard(flags.port, '--port', flags.store);
      process.stdout.write(`${dashboard.link}\n`);
      say('Open that address in a browser. Ctrl-C stops the dashboard.');
      if (!signal.aborted) await once(signal, 'abort');
      await dashboard.stop();
    });
}
