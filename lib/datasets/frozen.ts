// A task's samples as one file, which `export --config` writes. Nothing is drawn from it: it holds what was drawn.
import path from 'node:path';
import { z } from 'zod';
import type { TaskConfig } from '../config/types.js';
import { InputError } from '../errors.js';
import { decodeText, readBytes } from '../files.js';
import { distinct } from '../lists.js';
import { quoteAll } from '../wording.js';
import type { Pack, Packs } from './documents.js';
import type { Sample } from './sample.js';

const FORMAT = 1;

export interface FrozenSample {
  language?: string;
  seed: number;
  sample: Sample;
}

const example = z.looseObject({
  input: z.string(),
  fields: z.record(z.string(), z.string()).optional(),
  options: z.array(z.string()).min(2).optional(),
  gold: z.int().min(0).optional(),
  target: z.string().optional(),
  document: z.looseObject({ pack: z.string().regex(/^[\da-f]{32}$/) }).optional(),
});
const sample = z
  .looseObject({
    rows: z.array(example.extend({ row: z.int() })).min(1),
    labels: z.array(z.string()),
    source: z.string(),
    available: z.int(),
    skipped: z.int(),
    demonstrations: z.array(example.extend({ label: z.string() })).optional(),
  })
  .refine(
    ({ rows, labels }) => rows.every(({ gold = 0, options = labels }) => gold < Math.max(options.length, 1)),
    'a row’s gold is no answer’s index',
  );
const fileSchema = z.object({
  format: z.literal(FORMAT, `this version of spellsweep reads format ${FORMAT} only`),
  samples: z.array(z.object({ language: z.string().optional(), seed: z.int(), sample })),
});

/** JSON with a line for each row. */
export function* formatFrozen(samples: FrozenSample[]): Generator<string> {
  yield `{"format":${FORMAT},"samples":[`;
  for (const [
    at,
    {
      sample: { rows, ...facts },
      ...name
    },
  ] of samples.entries()) {
    yield `${at > 0 ? ',' : ''}\n${JSON.stringify({ ...name, sample: { ...facts, rows: [] } }).slice(0, -']}}'.length)}`;
    for (const [place, row] of rows.entries()) yield `${place > 0 ? ',' : ''}\n${JSON.stringify(row)}`;
    yield '\n]}}';
  }
  yield ']}\n';
}

/** Long documents lie beside the samples, in the packs that their rows name. */
export function packFile(samplesFile: string, hash: string): string {
  return path.join(path.dirname(samplesFile), 'documents', `${hash}.json`);
}

export async function loadFrozen(task: TaskConfig): Promise<(FrozenSample & { packs?: Packs })[]> {
  const [file] = [task.data.file ?? ''].flat();
  const parsed = fileSchema.safeParse(await readJson(file));
  if (!parsed.success) {
    const [{ path: keys, message }] = parsed.error.issues;
    throw new InputError(
      `${file} holds no frozen samples (${[keys.join('.'), message].filter(Boolean).join(': ')}). Export it again, or remove data.frozen.`,
    );
  }
  const samples = parsed.data.samples as unknown as FrozenSample[];
  const refuse = (fault: string): Error =>
    new InputError(
      `The task ${task.name} is frozen in ${path.basename(file)}, which ${fault}. Undo the change, or give it the whole data in place of that file.`,
    );

  return (task.languages ?? [undefined]).flatMap((language) =>
    [task.seed].flat().map((seed) => {
      const own = samples.find((other) => other.language === language && other.seed === seed)?.sample;
      if (!own) throw refuse(`has no sample for the seed ${seed}${language ? ` in ${language}` : ''}`);
      const shots = own.demonstrations?.length ?? 0;
      if (shots !== (task.shots ?? 0)) throw refuse(`has ${shots} shots`);
      const words = task.labels?.map(({ word }) => word) ?? [];
      if (JSON.stringify(words) !== JSON.stringify(own.labels))
        throw refuse(`has the labels ${quoteAll(own.labels) || '[]'}`);
      const rows = own.rows.slice(0, task.examples);
      const hashes = distinct(rows.flatMap(({ document }) => document?.pack ?? []));
      async function* read(): AsyncGenerator<Pack> {
        for (const hash of hashes) yield (await readJson(packFile(file, hash))) as Pack;
      }
      return {
        language,
        seed,
        sample: { ...own, rows },
        packs: task.kind === 'text' ? { hashes, read } : undefined,
      };
    }),
  );
}

async function readJson(file: string): Promise<unknown> {
  const text = await decodeText(await readBytes(file), file);
  try {
    return JSON.parse(text);
  } catch {
    throw new InputError(
      `${file} is not the JSON that \`spellsweep export --config\` writes. Export it again, or remove data.frozen.`,
    );
  }
}
