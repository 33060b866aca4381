import { expect, onTestFinished, test } from 'vitest';
import { launchBrowser } from '../support/browser.js';
import { cliJson, until } from '../support/cli.js';
import { freePort, standing } from '../support/standing.js';
import { ticketSweep } from '../support/tickets.js';
import { testModel } from '../support/tools.js';
import { workspace } from '../support/workspace.js';

test("serve's dashboard follows a sweep from start to end, while its worker is killed", async () => {
  const models = [
    { id: await testModel(), name: 'first', pool: 'a' },
    { id: await testModel('other'), name: 'second', pool: 'b' },
  ];
  const cwd = workspace(ticketSweep(models, { rows: 300, shard: { examples: 1 } }));
  const [port, uiPort] = [await freePort(), await freePort()].map(String);
  const flags = ['--port', port, '--ui-port', uiPort, '--dir', workspace(), '--store', `${cwd}/.spellsweep`];
  const served = await standing(['serve', ...flags, '--pool', 'a']);
  const env = { TEMPORAL_ADDRESS: `127.0.0.1:${port}` };
  const [address] = await until('the dashboard is up', () => /http:\S+/.exec(served.output.stdout));
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(180_000);
  await page.goto(address);

  const { run } = await cliJson(['run', 'sweep.yaml', '--detach'], { cwd, env });
  await page.getByRole('link', { name: run }).click();
  await page.getByText('spellsweep worker --pool b').waitFor();
  await page.getByRole('link', { name: 'Results of first' }).waitFor();
  expect(await page.locator('#state').textContent()).toMatch(
    /running, 1,200 of 2,400 cells, .* elapsed, .* tokens\/s/,
  );

  const worker = await standing(['worker', '--pool', 'b'], env);
  await page.locator('#table-pools').getByText(`${worker.child.pid}@`).waitFor();
  await until('it has stored shards', () => worker.lines('shard').length >= 5);
  await worker.kill();
  await page
    .locator('#state')
    .getByText(/ left$/)
    .waitFor();
  await standing(['worker', '--pool', 'b'], env);
  await page.getByText('completed, 2,400 of 2,400 cells').waitFor();
  await page.getByRole('link', { name: 'The report' }).click();
  expect(await page.title()).toBe('tickets: spellsweep report');
});
