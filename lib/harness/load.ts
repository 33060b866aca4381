// lm-evaluation-harness as a source of examples.
import { existsSync } from 'node:fs';
import { METRICS_OF_OUTPUT, type Group, type HarnessTask, type Metric } from '../config/metrics.js';
import type { TaskConfig, TaskKind } from '../config/types.js';
import type { Log } from '../log.js';
import { findCached, keepCached } from '../processes/cache.js';
import { packDocuments, type Packs } from '../datasets/documents.js';
import type { Sample } from '../datasets/sample.js';
import { Bridge, bridgeIdentity } from './bridge.js';
import { checkDefinitions, rethrowFor } from './definitions.js';
import type { BuildRequest, Built, DocumentRow, GroupFacts, RequestRow, TaskFacts } from './protocol.js';
import { documentOf, exampleRow, promptOf } from './rows.js';

const CACHE = 'lm-eval-rows';
const KINDS: Record<TaskFacts['outputType'], TaskKind> = {
  multiple_choice: 'choice',
  loglikelihood: 'completion',
  loglikelihood_rolling: 'text',
};

/** One of the tasks that an `lmEval` entry stands for, under one seed. */
export interface BuiltTask {
  task: TaskConfig;
  harness: HarnessTask;
  seed: number;
  sample: Sample;
  packs?: Packs;
}

export interface BuiltEntry {
  tasks: BuiltTask[];
  groups: Group[];
}

/** Asks the harness for the rows of a config's `lmEval` entries. Every name is checked before any data is read. */
export async function buildEntries(
  config: TaskConfig[],
  log: Log,
  signal?: AbortSignal,
): Promise<Map<TaskConfig, BuiltEntry>> {
  const wanted = [];
  for (const entry of config) {
    if (!entry.lmEval) continue;
    for (const seed of [entry.seed].flat()) {
      const limit = entry.examples === Infinity ? undefined : entry.examples;
      const request: BuildRequest = { ...entry.lmEval, seed, shots: entry.shots, limit };
      const items = await findCached<Built[]>(CACHE, keyOf(request));
      wanted.push({ entry, request, items: items && isLasting(request, items) ? items : undefined });
    }
  }
  const missing = wanted.filter(({ items }) => !items);
  if (missing.length > 0) {
    const bridge = await Bridge.start(log, signal);
    try {
      for (const { request } of missing) await checkDefinitions(bridge, request);
      for (const own of missing) {
        const { request } = own;
        log.info(`Asking lm-evaluation-harness for the rows of ${request.name}.`);
        own.items = await bridge.ask('build', request).catch(rethrowFor(request));
        if (isLasting(request, own.items)) await keepCached(CACHE, keyOf(request), own.items);
      }
    } finally {
      await bridge.close();
    }
  }

  const entries = new Map<TaskConfig, BuiltEntry>();
  for (const { entry, request, items = [] } of wanted) {
    const { tasks, groups } = await entryOf(entry, request, items);
    entries.set(entry, { tasks: [...(entries.get(entry)?.tasks ?? []), ...tasks], groups });
  }
  return entries;
}

function keyOf(request: BuildRequest): unknown {
  return [bridgeIdentity(), process.env.HF_ENDPOINT, request];
}

/**
 * Whether rows may be kept, so that a rerun needs no network. A user's files may change, and so may a folder that has
 * a data set's name, which the harness reads in its place.
 */
function isLasting({ include }: BuildRequest, items: Built[]): boolean {
  return !include && !items.some((item) => 'dataset' in item && item.dataset && existsSync(item.dataset));
}

async function entryOf(entry: TaskConfig, request: BuildRequest, items: Built[]): Promise<BuiltEntry> {
  const groups: GroupFacts[] = [];
  const built: { facts: TaskFacts; rows: (RequestRow | DocumentRow)[] }[] = [];
  for (const item of items) {
    if ('group' in item) groups.push(item);
    else if ('task' in item) built.push({ facts: item, rows: [] });
    else built.at(-1)?.rows.push(item);
  }
  // An entry with a name of its own may stand beside another of the same tasks, as with other shots.
  const isAlone = built.length === 1 && groups.length === 0;
  const nameOf = (own: string): string =>
    entry.name === request.name ? own : own === request.name || isAlone ? entry.name : `${entry.name}.${own}`;
  const tasks = [];
  for (const { facts, rows } of built)
    tasks.push(
      await taskOf({ ...entry, name: nameOf(facts.task) }, { ...request, as: entry.name }, facts, rows),
    );
  return {
    tasks,
    groups: groups.map(({ group, children, tasks, metrics }) => ({
      name: nameOf(group),
      children: children.map(nameOf),
      tasks: tasks.map(nameOf),
      metrics,
    })),
  };
}

async function taskOf(
  entry: TaskConfig,
  request: BuildRequest & { as: string },
  facts: TaskFacts,
  written: (RequestRow | DocumentRow)[],
): Promise<BuiltTask> {
  const kind = KINDS[facts.outputType];
  const documents = written.flatMap((own, at) => ('document' in own ? documentOf(facts, own, at) : []));
  const { rows, packs } =
    kind === 'text'
      ? await packDocuments(() => documents, entry.name)
      : { rows: written.map((own, at) => exampleRow(facts, own as RequestRow, at)), packs: undefined };
  const known: readonly string[] = METRICS_OF_OUTPUT[facts.outputType];
  const isComputed = ({ name, usual }: TaskFacts['metrics'][number]): boolean =>
    usual && known.includes(name);
  const leftOut = facts.metrics.filter((own) => !isComputed(own)).map(({ name }) => name);
  const details = [facts.subset, facts.split].filter(Boolean).join(', ');
  // A data set may be named by its folder.
  const dataset = /^[\w.-]+(\/[\w.-]+)?$/.test(facts.dataset ?? '') ? `${facts.dataset}` : 'files';
  return {
    task: {
      ...entry,
      kind,
      prompts: [promptOf(written)],
      separator: '',
      noPerplexity: kind === 'text' || entry.noPerplexity,
    },
    harness: {
      entry: request,
      task: facts.task,
      version: facts.version ?? undefined,
      shots: facts.shots,
      delimiter: kind === 'choice' ? facts.delimiter : '',
      metrics: facts.metrics.filter(isComputed).map(({ name }) => name as Metric),
      leftOut: leftOut.length > 0 ? leftOut : undefined,
    },
    seed: request.seed,
    sample: {
      rows,
      labels: [],
      source: `lm-eval:${facts.task}, on ${dataset}${details && ` (${details})`}`,
      available: facts.available,
      skipped: 0,
    },
    packs,
  };
}
