// Reads the cells that scoring version 1 stored, where they are still right.
import { LRUCache } from 'lru-cache';
import type { Frame } from '../prompts/frame.js';
import { FaultFinder, isWithin, type Fault, type FormerMethod, type Odds } from '../scoring/faults.js';
import type { CellIndex, FormerCells, IndexedShard, WantedCells } from './cell-index.js';
import { withCellsId, type CellsId } from './keys.js';
import { readProvenance, type Provenance } from './shards.js';
import type { Store } from './store.js';

/** A run plans its cells several times. A key holds its file's hash, so what is known of it never changes. */
const provenances = new LRUCache<string, Provenance>({
  maxSize: 64e6,
  sizeCalculation: ({ inputTruncated }, key) => inputTruncated.length + key.length,
});

/** The gravest fault of a shard's cell, by its row and column there. */
type ShardFaults = (row: number, column: number) => Fault | undefined;

export class FormerFolder implements FormerCells {
  constructor(
    readonly id: CellsId,
    readonly method: FormerMethod,
    /** Today's. */
    private readonly frame: Frame,
    /** The cells that it gives are at most this likely to be wrong. */
    private readonly odds: Odds = 'none',
  ) {}

  within(odds: Odds): FormerFolder {
    return new FormerFolder(this.id, this.method, this.frame, odds);
  }

  sieve(store: Store, wanted: WantedCells): ReturnType<FormerCells['sieve']> {
    const faultsOf = this.faults(store, wanted);
    return async (shard) => {
      const faults = await faultsOf(shard);
      return (row, column) => faults !== undefined && isWithin(faults(row, column), this.odds);
    };
  }

  /** The cells of an index of this folder that may be wrong. */
  async faultsIn(
    store: Store,
    wanted: WantedCells,
    index: CellIndex,
  ): Promise<{ cell: number; fault: Fault }[]> {
    const faultsOf = this.faults(store, wanted);
    const found: { cell: number; fault: Fault }[] = [];
    for (const [source, shard] of index.shards.entries()) {
      const faults = await faultsOf(shard);
      shard.exampleIndexes.forEach((example, row) => {
        shard.promptIndexes.forEach((prompt, column) => {
          const cell = example * wanted.prompts.length + prompt;
          const fault =
            example >= 0 && prompt >= 0 && index.sources[cell] === source && faults?.(row, column);
          if (fault) found.push({ cell, fault });
        });
      });
    }
    return found;
  }

  /** Gives a function that judges a shard's wanted cells. It gives undefined for a shard that it finds damaged. */
  private faults(
    store: Store,
    { examples, prompts }: WantedCells,
  ): (shard: IndexedShard) => Promise<ShardFaults | undefined> {
    const finder = new FaultFinder({ frame: this.frame, examples, prompts }, this.method);
    return async (shard) => {
      const { key, exampleIndexes, promptIndexes } = shard;
      if (!exampleIndexes.some((example) => example >= 0 && finder.needsEvidence(example)))
        return (row, column) => finder.faultOf(exampleIndexes[row], promptIndexes[column]);
      const found = provenances.get(key) ?? (await readProvenance(store, shard));
      if (!found) return undefined;
      provenances.set(key, found);
      return (row, column) =>
        finder.faultOf(exampleIndexes[row], promptIndexes[column], {
          transformers: found.transformers,
          inputTruncated: found.inputTruncated[row * promptIndexes.length + column] === 1,
        });
    };
  }
}

/** The same cells in a former folder, right or wrong. */
export function formerCells(
  { prefix, sharedPrefix, examples, prompts }: WantedCells,
  { id }: FormerCells,
): WantedCells {
  return {
    prefix: withCellsId(prefix, id),
    sharedPrefix: sharedPrefix && withCellsId(sharedPrefix, id),
    examples,
    prompts,
  };
}
