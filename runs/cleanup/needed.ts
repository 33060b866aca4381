import type { Pin } from '../../lib/backends/backend.js';
import { InputError } from '../../lib/errors.js';
import { indexCells, type WantedCells } from '../../lib/store/cell-index.js';
import { blobKey, cellsIdOf } from '../../lib/store/keys.js';
import type { ShardKey } from '../../lib/store/shard-key.js';
import { FormatError, unlessDamaged, type Store } from '../../lib/store/store.js';
import type { Needs, Run } from '../catalog/run.js';
import { stateOf, type AskServer } from '../catalog/state.js';
import { contentFreeCells, type Scorer } from '../spec/cells.js';
import { resultsOf, type Spec } from '../spec/spec.js';

/** The keys of the shards and blobs that must stay. */
export class Needed {
  readonly keys = new Set<string>();
  readonly running: Run[] = [];

  constructor(private readonly store: Store) {}

  /** Throws if any record that tells what the run needs can't be read. */
  async addRun(run: Run, askServer?: AskServer): Promise<void> {
    // The status comes first: once it says that the run has ended, the other records are final.
    const isRunning = (await stateOf(run, askServer)).state === 'running';
    const [pins, shards, needs] = await Promise.all([run.pins(), run.read('shards'), run.kind.needs?.(run)]);
    this.addSpec(run.spec);
    this.addBlobs(needs?.blobs ?? []);
    for (const key of shards?.keys ?? []) this.keys.add(key);
    if (isRunning) return void this.running.push(run);
    const preferred = new Set(shards?.keys);
    for (const result of resultsOf(run.spec)) {
      const pin = pins[result.model];
      if (!pin) continue;
      const cells = await run.cells(result, pin).catch(unlessUnsuited);
      if (cells) await this.addCells(needs, pin, [cells, contentFreeCells(run.kind, cells)], preferred);
    }
  }

  addSpec({ tasks }: Spec): void {
    this.addBlobs(tasks.flatMap(({ sample, prompts, packs = [] }) => [sample, prompts, ...packs]));
  }

  addBlobs(hashes: string[]): void {
    for (const hash of hashes) this.keys.add(blobKey(hash));
  }

  /** A shard says nothing without its lists, its scorer and its frame. */
  addShard({ key, examples, prompts }: ShardKey): void {
    this.keys.add(key);
    const { scorer, frame } = cellsIdOf(key);
    this.addBlobs([examples.list, prompts.list, scorer, frame]);
  }

  /** A running run may yet pin any revision of its models, and reuse that one's cells. */
  async mayBeReused({ key }: ShardKey): Promise<boolean> {
    if (this.running.length === 0) return false;
    const scorer = await this.store.getBlob<Scorer>(cellsIdOf(key).scorer).catch(unlessDamaged);
    if (!scorer) return true;
    return this.running.some(
      ({ salt, spec }) => salt === scorer.salt && spec.models.some(({ id }) => id === scorer.model),
    );
  }

  private async addCells(
    needs: Needs | undefined,
    pin: Pin,
    ofTask: WantedCells[],
    preferred: Set<string>,
  ): Promise<void> {
    for await (const wanted of needs?.cells(pin) ?? ofTask) {
      for (const shard of (await indexCells(this.store, wanted, preferred)).shards) this.addShard(shard);
    }
  }
}

/** A task that doesn't suit its model has no cells. */
function unlessUnsuited(error: unknown): undefined {
  if (error instanceof InputError && !(error instanceof FormatError)) return undefined;
  throw error;
}
