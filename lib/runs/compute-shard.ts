import type { Sample } from '../datasets/sample-types.js';
import type { Engine } from '../engine/engine.js';
import type { Pin } from '../engine/pin.js';
import { InputError, PermanentError } from '../errors.js';
import { CellError } from '../scoring/cells.js';
import type { Example, Frame } from '../scoring/frame.js';
import { scoreCells } from '../scoring/score-cells.js';
import { exampleKey } from '../store/cell-index.js';
import type { Rectangle, Slice } from '../store/shard-key.js';
import { writeShard } from '../store/shards.js';
import type { Store } from '../store/store.js';

/** What all shards of one model and task have in common. */
export interface ShardContext {
  pin: Pin;
  prefix: string;
  /** Blobs. The sample serves only to name a row in an error. */
  frame: string;
  sample: string;
}

/** Scores a rectangle and stores it. Nothing is stored unless every cell is a finite number. */
export async function computeShard(
  store: Store,
  engine: Engine,
  context: ShardContext,
  rectangle: Rectangle,
  signal?: AbortSignal,
): Promise<{ tokens: number; note?: string }> {
  const read = async <T>({ list, from, to }: Slice): Promise<T[]> =>
    (await store.getBlob<T[]>(list)).slice(from, to);
  const [frame, examples, prompts] = await Promise.all([
    store.getBlob<Frame>(context.frame),
    read<Example>(rectangle.examples),
    read<string>(rectangle.prompts),
  ]);
  const model = await engine.load(context.pin);
  const busyBefore = model.busySeconds;
  const { grid, tokens, note } = await scoreCells(model, { frame, examples, prompts }, signal).catch(
    async (error: unknown) => {
      throw error instanceof CellError
        ? naming(error, context.pin, await store.getBlob(context.sample))
        : error;
    },
  );
  const { deviceNames, python, torch, transformers } = model.environment;
  await writeShard(store, context.prefix, rectangle, grid, {
    device: deviceNames.join(', '),
    python,
    torch,
    transformers,
    tokens: String(tokens),
    engine_seconds: (model.busySeconds - busyBefore).toFixed(4),
  });
  return { tokens, note };
}

function naming(error: CellError, pin: Pin, sample: Sample): Error {
  const row = sample.rows.find((candidate) => exampleKey(candidate) === exampleKey(error.example))?.row;
  const where = row ? `row ${row} of ${sample.source}` : `the input ${JSON.stringify(error.example.input)}`;
  const message = `${pin.id}, prompt ${JSON.stringify(error.prompt)}, ${where}: ${error.message}`;
  return error.fault === 'overflow' ? new InputError(message) : new PermanentError(message);
}
