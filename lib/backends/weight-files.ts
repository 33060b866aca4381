import { existsSync, statSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';

/** In the order in which transformers and peft look for them. */
const WEIGHTS = {
  model: [
    'model.safetensors',
    'model.safetensors.index.json',
    'pytorch_model.bin',
    'pytorch_model.bin.index.json',
  ],
  adapter: ['adapter_model.safetensors', 'adapter_model.bin'],
};
const SHARD = /^(model|pytorch_model)-\d+-(of-\d+\.(?:safetensors|bin))$/;

export type WeightsKind = keyof typeof WEIGHTS;

/** What one save left in a folder. */
export interface Copy {
  /** The one file, the index, or a pattern for shards that no index lists. */
  name: string;
  files: string[];
}

const configSchema = z.object({ transformers_weights: z.string().min(1) });
const settingsSchema = z.object({ quantization_config: z.object({}) });
const quantisedSchema = settingsSchema.or(z.object({ text_config: settingsSchema }));
const indexSchema = z.object({ weight_map: z.record(z.string(), z.string()) });

/** The copies of a folder's weights, beginning with the one that is read. A listed shard may be missing. */
export async function copiesOfWeights(folder: string, kind: WeightsKind): Promise<Copy[]> {
  const chosen =
    kind === 'model' && (await readAs(configSchema, folder, 'config.json'))?.transformers_weights;
  const names = (chosen ? [chosen] : WEIGHTS[kind]).filter((name) => existsSync(path.resolve(folder, name)));
  const copies = await Promise.all(names.map(async (name) => ({ name, files: await filesOf(folder, name) })));
  if (chosen || kind === 'adapter' || copies.length === 0) return copies;
  return [...copies, ...(await laterShards(folder, copies))];
}

/** The files that transformers takes a folder's weights from. */
export async function weightsRead(folder: string): Promise<string[]> {
  return (await copiesOfWeights(folder, 'model')).at(0)?.files ?? [];
}

export async function isQuantised(folder: string): Promise<boolean> {
  return (await readAs(quantisedSchema, folder, 'config.json')) !== undefined;
}

async function filesOf(folder: string, name: string): Promise<string[]> {
  if (!name.endsWith('.index.json')) return [name];
  return [...new Set(Object.values((await readAs(indexSchema, folder, name))?.weight_map ?? {}))];
}

/** Shards that no index lists are an earlier save's leavings, unless they came after the weights that are read. */
async function laterShards(folder: string, copies: Copy[]): Promise<Copy[]> {
  const listed = new Set(copies.flatMap(({ files }) => files));
  const timeOf = (name: string): number =>
    statSync(path.resolve(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const saved = Math.max(...[copies[0].name, ...copies[0].files].map(timeOf));
  const sets = new Map<string, string[]>();
  for (const file of (await readdir(folder)).filter((name) => SHARD.test(name) && !listed.has(name))) {
    const name = file.replace(SHARD, '$1-*-$2');
    sets.set(name, [...(sets.get(name) ?? []), file]);
  }
  return [...sets]
    .map(([name, files]) => ({ name, files }))
    .filter(({ files }) => files.every((file) => timeOf(file) > saved));
}

/** Loading says what is wrong with a file that is missing or damaged. */
async function readAs<T>(schema: z.ZodType<T>, folder: string, name: string): Promise<T | undefined> {
  try {
    return schema.parse(JSON.parse(await readFile(path.resolve(folder, name), 'utf8')));
  } catch {
    return undefined;
  }
}
