import { z } from 'zod';
import { recordKey } from '../../lib/store/keys.js';
import { DamagedError, type Store } from '../../lib/store/store.js';

const objects = z.array(z.object({}));

/** The fields that a run's files have had since the first release. Valid JSON that lacks them is damaged too. */
const SHAPES: Record<string, z.ZodType | undefined> = {
  spec: z.object({
    name: z.string(),
    createdAt: z.string(),
    models: z.array(z.object({ id: z.string() })),
    tasks: z.array(
      z.object({ name: z.string(), sample: z.string(), prompts: z.string(), cells: z.number() }),
    ),
  }),
  status: z.object({
    state: z.enum(['running', 'completed', 'failed', 'cancelled']),
    updatedAt: z.string(),
    failures: objects.nullish(),
  }),
  pins: z.object({ pins: z.array(z.object({ id: z.string(), revision: z.string() }).nullable()).min(1) }),
  shards: z.object({ keys: z.array(z.string()) }),
  files: z.object({ data: z.object({}), out: z.string() }),
  fit: z.union([
    z.object({ scorer: z.string(), prompts: objects.min(1), ensemble: z.object({ format: z.number() }) }),
    z.object({ scorer: z.string(), prompts: objects.min(1), biases: z.array(z.array(z.number())).min(1) }),
  ]),
  summary: z.object({ createdAt: z.string(), cells: z.object({}), results: objects, missing: objects }),
};

/** The files that `resume` writes anew from the stored cells. */
const DERIVED = ['status', 'shards', 'fit', 'summary'];
/** The files that every run with a summary has. */
const BEFORE_SUMMARY = ['pins', 'shards'];

/** Reads one of a run's files. Undefined where the run has not written it yet. */
export async function readRecord<T extends object>(
  store: Store,
  id: string,
  name: string,
): Promise<T | undefined> {
  const record = await store.read<T>(recordKey(id, name)).catch((error: unknown) => {
    throw error instanceof DamagedError ? damagedRecord(store, id, name) : error;
  });
  const damaged = record
    ? SHAPES[name]?.safeParse(record).error
    : BEFORE_SUMMARY.includes(name) && (await store.objects.list(recordKey(id, 'summary'))).length > 0;
  if (damaged) throw damagedRecord(store, id, name);
  return record;
}

export function damagedRecord(store: Store, id: string, name: string): DamagedError {
  const fix = DERIVED.includes(name)
    ? `${store.command('resume', id)} writes it again.`
    : 'Restore it, or repeat the command that made the run: stored cells are reused.';
  return new DamagedError(`${store.location}/${recordKey(id, name)}`, fix);
}
