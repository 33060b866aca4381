import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { summaryFigures } from '../../../lib/report/figures/all.js';
import { renderPage } from '../../../lib/report/page/page.js';
import { sweepReport } from '../../../runs/sweep/report.js';
import { inventTask, summaryOf } from '../../fixtures/analysis/invented-run.js';
import { AWKWARD_TEXTS, awkwardSummary, fullSummary } from '../../fixtures/report/runs.js';
import { launchBrowser } from '../../support/browser.js';

const LAPTOP = { viewport: { width: 1280, height: 800 } };
const PHONE = { viewport: { width: 375, height: 700 }, hasTouch: true, isMobile: true };
const summary = fullSummary();
let browser: Browser;
let folder: string;

// Long enough to install a browser.
beforeAll(async () => {
  folder = await mkdtemp(path.join(tmpdir(), 'spellsweep-report-'));
  browser = await launchBrowser();
}, 600_000);

afterAll(async () => {
  await browser?.close();
  await rm(folder, { recursive: true });
});

/** Opens a file, and fails the test on any error in the page or any request for another file. */
async function open(name: string, content: string, device: BrowserContextOptions = LAPTOP): Promise<Page> {
  const url = pathToFileURL(path.join(folder, name));
  await writeFile(url, content);
  const page = await browser.newPage(device);
  const problems: string[] = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  page.on('request', (request) => !request.isNavigationRequest() && problems.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(problems).toEqual([]);
  });
  await page.goto(url.href);
  return page;
}

test.each([
  ['laptop', LAPTOP],
  ['phone', PHONE],
])('on a %s, the page fits and a dot shows its prompt', async (_, device) => {
  const page = await open('full.html', renderPage(sweepReport(summary)), device);
  const [{ prompts, rankings }] = summary.results;
  const [index] = rankings.highestPerplexity;
  const dot = page.locator('#plots .score').first().locator('[data-tip]').nth(index);
  await (device === PHONE ? dot.tap() : dot.hover());
  const tip = page.locator('#tip');
  expect(await tip.isVisible()).toBe(true);
  expect(await tip.innerText()).toContain(
    `${prompts[index].prompt}\nperplexity ${prompts[index].perplexity.toFixed(2)}`,
  );

  await page
    .locator('details')
    .evaluateAll((all) => all.forEach((details) => details.setAttribute('open', '')));
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(device.viewport.width);
  await (device === PHONE ? page.tap('h1') : page.hover('h1'));
  expect(await tip.isVisible()).toBe(false);
});

test('a plot’s link opens its prompts, which sort by number and by text', async () => {
  const page = await open('full.html', renderPage(sweepReport(summary)));
  await page.locator('a[data-pool]:visible').nth(1).click();
  const pool = page.locator('.pool:visible');
  const sortBy = async (name: string) => {
    await pool.getByRole('button', { name }).click();
    return pool.locator('td:nth-child(2)').allTextContents();
  };
  const { prompts } = summary.results[1];
  const byScore = prompts.toSorted((a, b) => a.score! - b.score!).map(({ prompt }) => prompt);
  expect(await sortBy('Score')).toEqual(byScore);
  expect(await sortBy('Score')).toEqual(byScore.toReversed());
  expect((await sortBy('Prompt')).at(-1)).toBe('What is this article about?');

  await page.selectOption('#pool-choice', { index: 4 });
  expect(await pool.getAttribute('aria-label')).toBe('news · facebook/opt-1.3b');
});

test('classification plots switch from score to accuracy, and word tasks stay', async () => {
  const page = await open('full.html', renderPage(sweepReport(summary)));
  const shown = () =>
    Promise.all(['accuracy', 'score'].map((by) => page.locator(`#plots .${by}:visible`).count()));
  expect(await shown()).toEqual([0, 6]);
  await page.check('#by-accuracy');
  expect(await shown()).toEqual([2, 4]);
});

test('awkward texts stay text in the page', async () => {
  const page = await open('awkward.html', renderPage(sweepReport(awkwardSummary())), PHONE);
  expect((await page.locator('.pool td:nth-child(2)').allTextContents()).sort()).toEqual(
    AWKWARD_TEXTS.toSorted(),
  );
  const dots = page.locator('#plots .score [data-tip]');
  for (const [index, text] of AWKWARD_TEXTS.entries()) {
    await dots.nth(index).tap({ force: true });
    expect(await page.textContent('#tip')).toContain(text);
  }
  expect(await page.title()).toContain(AWKWARD_TEXTS[1]);
  expect([await page.locator('script').count(), await page.locator('img').count()]).toEqual([1, 0]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);
});

test('every figure opens as a well-formed SVG file, with awkward texts as text', async () => {
  const controls = summaryOf([
    inventTask({ task: 'a\u0001&', prompts: [{ text: 'bell\u0007\u00a0\ud800' }, { text: 'b' }] }),
  ]);
  const titles: string[] = [];
  const runs = [awkwardSummary(), controls, { ...summary, results: summary.results.slice(0, 2) }];
  const figures = (await Promise.all(runs.map(summaryFigures))).flat();
  const page = await open('first.svg', figures[0].svg);
  for (const { id, svg } of figures) {
    const file = pathToFileURL(path.join(folder, `${id}.svg`));
    await writeFile(file, svg);
    await page.goto(file.href);
    expect(await page.evaluate(() => document.documentElement instanceof SVGSVGElement)).toBe(true);
    expect(await page.locator('parsererror, script, img').count()).toBe(0);
    titles.push(
      ...(await page.locator('circle title').allTextContents()).map((title) => title.split('\n')[0]),
    );
  }
  expect(titles).toEqual(expect.arrayContaining([...AWKWARD_TEXTS, 'bell\ufffd\u00a0\ufffd']));
});
