// The layout of a store, which docs/storage.md describes. No key is spelt anywhere else.

export const EVERYTHING = 'v1/';
export const IDENTITY_KEY = 'v1/store.json';
export const SCHEDULES = 'v1/schedules/';
export const LEASES = 'v1/leases/';

export const blobKey = (hash: string): string => `v1/blobs/${hash}.json`;
export const isBlobKey = (key: string): boolean => /^v1\/blobs\/[\da-f]{32}\.json$/.test(key);

/** The hashes of the two blobs that say what a folder of cells is. */
export interface CellsId {
  scorer: string;
  frame: string;
}

export const scorerPrefix = (scorer: string): string => `v1/cells/${scorer}/`;
export const cellsPrefix = ({ scorer, frame }: CellsId): string => `${scorerPrefix(scorer)}${frame}/`;
export const contentFreePrefix = ({ scorer, frame }: CellsId): string =>
  `v1/content-free/${scorer}/${frame}/`;

export const chunksPrefix = ({ scorer, frame }: CellsId): string => `v1/chunks/${scorer}/${frame}/`;
/** A chunk has a folder of its own, so that finding its cells takes no longer in a larger file. */
export const chunkPrefix = (id: CellsId, chunk: string): string => `${chunksPrefix(id)}${chunk}/`;

/** Of a shard in any of those three folders. */
export function cellsIdOf(shardKey: string): CellsId {
  const [, , scorer, frame] = shardKey.split('/');
  return { scorer, frame };
}

/** The same kind of folder, for other cells. */
export function withCellsId(prefix: string, { scorer, frame }: CellsId): string {
  return prefix.split('/').toSpliced(2, 2, scorer, frame).join('/');
}

export const damagedKey = (shardKey: string): string =>
  ['v1/damaged', ...shardKey.split('/').slice(2)].join('/');
export const isDamagedKey = (key: string): boolean => key.startsWith('v1/damaged/');

/** Of the files of all runs whose id starts so. */
export const runsPrefix = (start: string): string => `v1/runs/${start}`;
export const runPrefix = (id: string): string => runsPrefix(`${id}/`);
export const recordKey = (id: string, name: string): string => `${runPrefix(id)}${name}.json`;
export const reportKey = (id: string): string => `${runPrefix(id)}report.html`;
/** The store that holds a run's report. */
export const storeOfReport = (report: string, id: string): string =>
  report.slice(0, -`/${reportKey(id)}`.length);
/** Marks an id as that of a removed run. */
export const removedKey = (id: string): string => `v1/removed/${id}.json`;

/** The run whose folder holds a file. Undefined for any other key. */
export function parseRunKey(key: string): { id: string; isRecord: boolean } | undefined {
  const parts = /^v1\/runs\/([^/]+)\/(.+)$/.exec(key);
  return parts ? { id: parts[1], isRecord: /^\w+\.json$/.test(parts[2]) } : undefined;
}

export interface NightName {
  schedule: string;
  run: string;
}

export const scheduleKey = (name: string): string => `${SCHEDULES}${name}.json`;
/** Of one schedule's nights, or of all. */
export const nightsPrefix = (schedule?: string): string => `v1/nights/${schedule ? `${schedule}/` : ''}`;
export const nightKey = ({ schedule, run }: NightName): string => `${nightsPrefix(schedule)}${run}.json`;

export function parseNightKey(key: string): NightName | undefined {
  const parts = /^v1\/nights\/([^/]+)\/([^/]+)\.json$/.exec(key);
  return parts ? { schedule: parts[1], run: parts[2] } : undefined;
}

/** The nights that were made a schedule's level. */
export const acceptedKey = (schedule: string): string => `v1/accepted/${schedule}.json`;
/** Of a schedule's undelivered alerts. A failed night that is resumed may have a second one. */
export const alertsPrefix = (schedule: string): string => `v1/alerts/${schedule}/`;
export const alertKey = ({ schedule, run, outcome }: NightName & { outcome: string }): string =>
  `${alertsPrefix(schedule)}${run}.${outcome}.json`;

export const leaseKey = (name: string): string => `${LEASES}${name}.json`;
export const pinKey = (model: string): string => `v1/pins/${model}.json`;
export const correctionsKey = (revision: string): string => `v1/corrections/${revision}.json`;
export const outputKey = (hash: string): string => `v1/outputs/${hash}.json`;

export function generationKey(generator: string, request: string): string {
  return `v1/generations/${generator}/${request}.json`;
}
