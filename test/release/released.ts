// The fixtures stand for what users have stored and programmed against. Never write them again.
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { workspace } from '../support/workspace.js';

export const inPackage = (...names) => path.join(import.meta.dirname, '../..', ...names);
export const example = (...names) => inPackage('test/fixtures/store/format-1', ...names);
export const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));

/** The runs in the example's store. */
export const RUNS = {
  sweep: 'fixture-363dfb',
  labelledRace: 'select-tickets-6f1450',
  predict: 'predict-tickets-7214fe',
  fewShot: 'few-shot-aea32c',
  race: 'select-inbox-d82405',
  exhaustive: 'select-tickets-f1ec2c',
  firstNight: 'nightly-20261226-090157-0383',
  secondNight: 'nightly-20261226-090202-f062',
};

export const secondExample = (...names) => inPackage('test/fixtures/store/second-release', ...names);

/** The runs in the second release's store. It also has `UNFINISHED`, whose workers were killed. */
export const SECOND_RUNS = {
  choice: 'choice-3520c3',
  series: 'series-d467d4',
  ensemble: 'predict-tickets-63f501',
  fromFit: 'predict-today-8125fc',
  night: 'nightly-20261231-063938-f6ff',
};
export const UNFINISHED = 'unfinished-7ff9fa';

/** Where each release's names are, among the fixtures. */
export const RELEASES = ['.', 'second'];

/** A temporary copy of a store, with the configs and data that made it. */
export function copyOfExample(folder = example()) {
  const cwd = workspace();
  cpSync(folder, cwd, { recursive: true });
  return cwd;
}

/** What the release gave. On a release's commit, RECORD_RELEASE=1 saves `now` where nothing is saved yet. */
export function released(name, now) {
  const file = inPackage('test/fixtures/release', `${name}.json`);
  if (process.env.RECORD_RELEASE && !existsSync(file)) {
    const items = Array.isArray(now) && now.map((item) => JSON.stringify(item)).join(',\n');
    writeFileSync(file, items ? `[\n${items}\n]\n` : `${JSON.stringify(now, null, 1)}\n`);
  }
  return readJson(file);
}

/** Every line that the release had is still there. More may have come. */
export function expectLines(name, lines: string[], implied: string[] = []) {
  const then = released(name, [...new Set(lines)].sort());
  expect(then.length).toBeGreaterThan(0);
  expect(
    then.filter((line) => !lines.includes(line) && !implied.includes(line)),
    `Missing from ${name}`,
  ).toEqual([]);
}

/** A line for each path in a JSON value, with its type. A null promises only that the path exists. */
export function fieldsOf(value, at = ''): string[] {
  if (value === undefined) return [];
  if (value === null) return [at];
  if (Array.isArray(value)) return [`${at}: array`, ...value.flatMap((item) => fieldsOf(item, `${at}[]`))];
  const inner = typeof value === 'object' ? Object.entries(value) : [];
  return [`${at}: ${typeof value}`, ...inner.flatMap(([key, item]) => fieldsOf(item, `${at}.${key}`))];
}

/** The release's fields are still in `value`, with their types. */
export function expectFields(name, value) {
  const fields = fieldsOf(value, '$');
  const paths = fields.map((line) => line.split(': ')[0]);
  expectLines(`fields/${name}`, fields, paths);
}

/** Sums may be taken in another order. */
const ROUNDING = 1e-9;

/** Where `now` departs from `then`. An object may have gained keys, but a list keeps its length and order. */
export function departures(now, then, at = '$'): string[] {
  if (typeof now === 'number' && typeof then === 'number') {
    if (Math.abs(now - then) <= ROUNDING * Math.max(1, Math.abs(then))) return [];
  } else if (Array.isArray(now) && Array.isArray(then)) {
    if (now.length !== then.length) return [`${at} had ${then.length} items, and has ${now.length}`];
    return then.flatMap((item, index) => departures(now[index], item, `${at}[${index}]`));
  } else if (isObject(now) && isObject(then)) {
    return Object.keys(then).flatMap((key) => departures(now[key], then[key], `${at}.${key}`));
  }
  return now === then ? [] : [`${at} was ${JSON.stringify(then)}, and is ${JSON.stringify(now)}`];
}

const isObject = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);

export function expectSame(now, then) {
  expect(departures(now, then)).toEqual([]);
}

/** Sentences for people, which may be reworded. */
const WORDING = ['warnings', 'notes', 'reason'];
/** The race's rule for dropping prompts and the best in hindsight are open to correction. */
const UNPINNED_CHOICES = ['raced', 'best'];

/** The promised values of a result. Selectors are found by name, so that more can be added. */
export function promised(result) {
  return JSON.parse(JSON.stringify(result), (key, value) => {
    if (WORDING.includes(key)) return undefined;
    // These pools are small, and their Spearman's p is now exact.
    if (key === 'spearman') return { ...value, p: undefined };
    if (key !== 'contenders') return value;
    const pinned = value.filter(({ choice }) => !UNPINNED_CHOICES.includes(choice));
    return Object.fromEntries(pinned.map((one) => [`${one.choice} ${one.calibration}`, one]));
  });
}

/** The summary that the release stored, less its file's format version. */
export function storedSummary(run, inExample = example) {
  return promised({ ...readJson(inExample('store/v1/runs', run, 'summary.json')), format: undefined });
}
