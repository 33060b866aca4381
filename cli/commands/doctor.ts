import type { Command } from 'commander';
import { EXIT } from '../exit.js';
import { jsonOption, storeOption, type ResultFlags } from '../options.js';
import { printResult } from '../output.js';
import { poolOption } from '../worker-options.js';

export function doctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('check Node, Python, the GPU, the store, Temporal and the pools')
    .argument('[config]', 'a YAML config whose store and pools to check')
    .addOption(poolOption("these pools in place of the config's"))
    .addOption(storeOption)
    .addOption(jsonOption)
    .action(async (config: string | undefined, flags: ResultFlags & { pool?: string[] }) => {
      const [{ doctor }, { formatRows }] = await Promise.all([
        import('../../client/doctor/doctor.js'),
        import('../table.js'),
      ]);
      const diagnosis = await doctor({ config, pools: flags.pool, store: flags.store });
      printResult(diagnosis, flags, ({ checks }) =>
        formatRows(checks.map(({ ok, name, detail }) => [ok ? 'ok' : 'FAILED', name, detail])),
      );
      if (!diagnosis.ok) process.exitCode = EXIT.failure;
    });
}
