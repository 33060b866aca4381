/** Part of a stored list: the items from `from` up to, but not with, `to`. */
export interface Slice {
  list: string;
  from: number;
  to: number;
}

/** A rectangle of examples × prompts. */
export interface Rectangle {
  examples: Slice;
  prompts: Slice;
}

export interface ShardKey extends Rectangle {
  key: string;
  /** Milliseconds since 1970. */
  time: number;
  /** Of the file's bytes. */
  hash: string;
}

const SLICE = '([0-9a-f]{32})_(\\d+)_(\\d+)';
const NAME = new RegExp(`/${SLICE}\\.${SLICE}\\.(\\d+)\\.([0-9a-f]{32})\\.arrow$`);

/** What the keys of all shards with this rectangle start with. */
export function rectanglePrefix(prefix: string, { examples, prompts }: Rectangle): string {
  return prefix + [examples, prompts].map(({ list, from, to }) => `${list}_${from}_${to}.`).join('');
}

export function formatShardKey(prefix: string, rectangle: Rectangle, time: number, hash: string): string {
  return `${rectanglePrefix(prefix, rectangle)}${time}.${hash}.arrow`;
}

/** Undefined for a file that is not a shard. */
export function parseShardKey(key: string): ShardKey | undefined {
  const parts = NAME.exec(key);
  if (!parts) return undefined;
  const slice = (at: number): Slice => ({
    list: parts[at],
    from: Number(parts[at + 1]),
    to: Number(parts[at + 2]),
  });
  return { key, examples: slice(1), prompts: slice(4), time: Number(parts[7]), hash: parts[8] };
}

export function cellsIn({ examples, prompts }: Rectangle): number {
  return (examples.to - examples.from) * (prompts.to - prompts.from);
}
