import pMap from 'p-map';
import { distinct, groupBy, isPresent } from '../../lib/lists.js';
import { parseShardKey } from '../../lib/store/shard-key.js';
import { readMetadata } from '../../lib/store/shards.js';
import type { Provenance } from '../../lib/summary/provenance.js';
import type { Run } from '../catalog/run.js';

const READS_IN_FLIGHT = 16;

/** `keys` are those of the shards that the run's numbers come from, whichever run made them. */
export async function provenanceOf({ store, spec }: Run, keys: string[]): Promise<Provenance> {
  const shards = distinct(keys).map(parseShardKey).filter(isPresent);
  const records = await pMap(shards, (shard) => readMetadata(store, shard), { concurrency: READS_IN_FLIGHT });
  const values = (name: string): string[] =>
    distinct(records.flatMap((record) => record?.get(name) ?? [])).sort();
  return {
    spellsweep: values('spellsweep'),
    torch: values('torch'),
    transformers: values('transformers'),
    python: values('python'),
    devices: values('device'),
    seeds: distinct(spec.tasks.map(({ sampleSeed }) => sampleSeed).filter(isPresent)),
    data: groupBy(spec.tasks, ({ name }) => name).flatMap(([{ name, files = [] }]) =>
      files.map((file) => ({ task: name, ...file })),
    ),
    samples: spec.tasks.map(({ name, language, seed, sample }) => ({
      task: name,
      language: language?.code,
      seed,
      hash: sample,
    })),
  };
}
