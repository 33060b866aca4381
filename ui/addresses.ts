import type { ResultName } from '../client/index.js';

type Query = Record<string, string | number | undefined>;

export function address(path: string[], query: Query = {}): string {
  const given = Object.entries(query).flatMap(([key, value]) =>
    value === undefined ? [] : [[key, String(value)]],
  );
  const search = new URLSearchParams(given).toString();
  return `/${path.map(encodeURIComponent).join('/')}${search && `?${search}`}`;
}

export function runAddress(run: string): string {
  return address(['runs', run]);
}

export function resultAddress(run: string, { model, task, language, seed }: ResultName): string {
  return address(['runs', run, 'result'], { model, task, language, seed });
}

export function rowsAddress(run: string, { model, task, language, seed }: ResultName, query: Query): string {
  return address(['runs', run, 'rows'], { model, task, language, seed, ...query });
}

export function fallsAddress(run: string, { model, task, language, seed }: ResultName, query: Query): string {
  return address(['runs', run, 'falls'], { model, task, language, seed, ...query });
}

export function scheduleAddress(name: string): string {
  return address(['schedules', name]);
}

export function resultIn(query: URLSearchParams): ResultName {
  return {
    model: query.get('model') ?? '',
    task: query.get('task') ?? '',
    language: query.get('language') ?? undefined,
    seed: query.has('seed') ? Number(query.get('seed')) : undefined,
  };
}

/** Zero where it is absent or no whole number. */
export function numberIn(query: URLSearchParams, key: string): number {
  const written = query.get(key) ?? '';
  return /^\d+$/.test(written) ? Number(written) : 0;
}
