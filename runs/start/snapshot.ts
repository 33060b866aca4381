import { languageName } from '../../lib/config/languages.js';
import { loadConfig, type ConfigSource, type Overrides } from '../../lib/config/load.js';
import type { Group } from '../../lib/config/metrics.js';
import { DEFAULT_TEMPLATE } from '../../lib/config/templates.js';
import type { Config, Label, TaskConfig } from '../../lib/config/types.js';
import type { Packs } from '../../lib/datasets/documents.js';
import { hashFiles } from '../../lib/datasets/file-hashes.js';
import { loadSamples, type TaskSample } from '../../lib/datasets/load-samples.js';
import type { Sample } from '../../lib/datasets/sample.js';
import type { Warn } from '../../lib/datasets/warnings.js';
import { InputError } from '../../lib/errors.js';
import { hashValue } from '../../lib/hash.js';
import type { Log } from '../../lib/log.js';
import { fitPrompts } from '../../lib/prompts/cell-prompt.js';
import type { OpenStore } from '../../lib/store/leases.js';
import { Store } from '../../lib/store/store.js';
import type { Records } from '../catalog/run.js';
import { distinctExamples, type Blobs } from '../spec/cells.js';
import { resultsOf, type Spec, type TaskSpec } from '../spec/spec.js';
import { withFolders, type FolderFinder } from './globs.js';
import { logOf, warnerOf, type JobOptions } from './options.js';

/** One task's cells are read into memory together. */
const MOST_CELLS_A_TASK = 50_000_000;
/** Each gets its own intervals, and its own rows in the report. */
const MOST_GROUPS = 1000;

/** A spec with the blobs that it names, not yet stored. */
export interface Snapshot {
  spec: Spec;
  blobs: Map<string, object>;
  /** Long documents, which are read again as they are stored, so that no file has to fit in memory. */
  packs: (Packs & { source: string })[];
}

/** Reads a snapshot's blobs as if they were stored. */
export function blobsOf({ blobs }: Snapshot): Blobs {
  return { getBlob: <T>(hash: string) => Promise.resolve(blobs.get(hash) as T) };
}

export interface Reading extends Pick<JobOptions, 'signal'> {
  warn?: Warn;
  /** Told of slow steps, such as installing the harness. */
  log?: Log;
  load?: typeof loadSamples;
}

export function readingOf(options: JobOptions): Reading {
  return { warn: warnerOf(options), log: logOf(options), signal: options.signal };
}

/** Reads and samples every task's data, so that bad data is refused before anything starts. */
export async function takeSnapshot(
  config: Config,
  { warn, log = logOf({}), signal, load = loadSamples }: Reading = {},
): Promise<Snapshot> {
  const snapshot: Omit<Snapshot, 'spec'> = { blobs: new Map(), packs: [] };
  const entries = config.tasks.some(({ lmEval }) => lmEval)
    ? await (await import('../../lib/harness/load.js')).buildEntries(config.tasks, log, signal)
    : undefined;
  const tasks: TaskSpec[] = [];
  const groups: Group[] = [];
  for (const task of config.tasks) {
    const entry = entries?.get(task);
    const own = entry
      ? entry.tasks.map((built) => ({
          ...specOf(built.task, { ...built, labels: [] }, snapshot),
          harness: built.harness,
        }))
      : (await load(task, warn)).map((drawn) => specOf(task, drawn, snapshot));
    const twin = [...own, ...(entry?.groups ?? [])].find(({ name }) =>
      [...tasks, ...groups].some((other) => other.name === name),
    );
    if (twin)
      throw new InputError(
        `Two entries of the config give the task ${twin.name}. Remove one, or give one a "name".`,
      );
    if (entry && config.models.some(({ chat }) => chat))
      warn?.(
        'Tasks of lm-evaluation-harness are scored as plain text, also by the models that have chat on.',
      );
    tasks.push(...own);
    groups.push(...(entry?.groups ?? []));
  }
  const { name, models, shard, familySize, fresh } = config;
  const spec = {
    name,
    models,
    tasks,
    groups: groups.length > 0 ? groups : undefined,
    shard,
    familySize,
    fresh,
  };
  if (resultsOf(spec).length === 0) {
    throw new InputError("There is nothing to score: no model's languages include any of the task's.");
  }
  return { spec, ...snapshot };
}

/** Adds the blobs that the task names to the snapshot. */
function specOf(task: TaskConfig, drawn: TaskSample, snapshot: Omit<Snapshot, 'spec'>): TaskSpec {
  const keep = (value: object): string => {
    const hash = hashValue(value);
    snapshot.blobs.set(hash, value);
    return hash;
  };
  const { language, seed, sample, packs } = drawn;
  const prompts = fitPrompts(task, drawn);
  const cells = distinctExamples(sample).examples.length * prompts.length;
  if (cells > MOST_CELLS_A_TASK) {
    throw new InputError(
      `The task ${task.name} has ${cells} cells, and the limit is ${MOST_CELLS_A_TASK}. Lower its examples.`,
    );
  }
  if (new Set(sample.rows.map(({ group }) => group)).size > MOST_GROUPS) {
    throw new InputError(
      (key) =>
        `${sample.source} has more than ${MOST_GROUPS} groups. Name a column with fewer values in ${key('data.group')}.`,
    );
  }
  if (packs) snapshot.packs.push({ ...packs, source: sample.source });
  return {
    name: task.name,
    builtIn: task.builtIn,
    kind: task.kind,
    language: language === undefined ? undefined : { code: language, name: languageName(language) },
    seed: Array.isArray(task.seed) ? seed : undefined,
    sampleSeed: seed,
    template: task.template ?? (isPlain(task, sample) ? DEFAULT_TEMPLATE : undefined),
    answer: task.answer,
    separator: task.separator,
    noStart: task.noStart,
    noPerplexity: task.noPerplexity,
    maxInputTokens: task.maxInputTokens,
    chat: task.chat,
    system: task.system,
    written: writtenLabels(task, drawn.labels),
    sample: keep(sample),
    prompts: keep(prompts),
    packs: packs?.hashes,
    cells,
  };
}

function writtenLabels(task: TaskConfig, labels: Label[]): TaskSpec['written'] {
  const { label } = task.data;
  const firstClass = task.labels || task.kind === 'choice' ? task.data.firstClass : undefined;
  const values = labels.some(({ value, word }) => value !== word)
    ? labels.map(({ value }) => value)
    : undefined;
  return (values ?? label ?? firstClass) === undefined ? undefined : { values, label, firstClass };
}

/** Whether the task classifies one text, and so has the paper's template unless it gives another. */
function isPlain({ kind }: TaskConfig, { rows: [first] }: Sample): boolean {
  return kind === 'classification' && !first.fields;
}

/** A run that is ready to start: its store has all that the spec names. */
export interface Prepared {
  store: Store;
  spec: Spec;
  /** Records to write before the run starts. */
  records?: Pick<Records, 'files'>;
}

export async function prepareSweep(
  file: ConfigSource,
  options: Overrides & JobOptions,
  find?: FolderFinder,
  open?: OpenStore,
  grow = (config: Config): Promise<Config> => Promise.resolve(config),
): Promise<Prepared> {
  const config = await withFolders(await loadConfig(file, options), options, find);
  return freeze(await grow(config), readingOf(options), open);
}

/** Puts a config's samples and prompts into its store, which is created only once they prove sound. */
export async function freeze(
  config: Config,
  reading?: Reading,
  open: OpenStore = (location) => Store.openOrCreate(location),
): Promise<Prepared> {
  const { spec, blobs, packs } = await takeSnapshot(config, reading);
  for (const { name, data, shots, shotsFrom } of config.tasks) {
    const files = [...(await hashFiles(data)), ...(shots && shotsFrom ? await hashFiles(shotsFrom) : [])];
    for (const task of spec.tasks) if (task.name === name && files.length > 0) task.files = files;
  }
  const store = await open(config.store);
  await Promise.all([...blobs.values()].map((value) => store.putBlob(value)));
  for (const own of packs) await storePacks(store, own);
  return { store, spec };
}

async function storePacks(store: Store, packs: Snapshot['packs'][number]): Promise<void> {
  const missing = new Set(packs.hashes);
  if (missing.size === 0) return;
  for await (const pack of packs.read()) if (missing.delete(hashValue(pack))) await store.putBlob(pack);
  if (missing.size > 0)
    throw new InputError(`${packs.source} changed while it was read. Run the command again.`);
}
