import { existsSync } from 'node:fs';
import { lstat, open, readdir, readFile } from 'node:fs/promises';
import path from 'node:path';

const WEIGHTS = /^(?:model|pytorch_model|adapter_model)\b.*\.(?:safetensors|bin)$/;
const SETTINGS = /^(?:adapter_)?config\.json$/;
const SHARD = /-\d+-of-\d+\./;
/** A trainer that has not touched a folder for this long is not going to finish it. */
const WRITING_MS = 3_600_000;

/** `broken` is a model that lacks a part and is no longer being written. Loading it says which part. */
export type FolderState = 'whole' | 'writing' | 'broken' | 'no model';

/** What a folder holds, as far as its files' names and lengths tell. */
export async function folderState(folder: string): Promise<FolderState> {
  try {
    const names = await readdir(folder);
    // The Hub's cache keeps a model's files further down.
    if (names.includes('snapshots')) return 'whole';
    if (!names.some((name) => SETTINGS.test(name) || WEIGHTS.test(name))) return 'no model';
    if (await isWhole(folder, names)) return 'whole';
    const files = await Promise.all(names.map((name) => lstat(path.join(folder, name))));
    return files.some(({ mtimeMs }) => Date.now() - mtimeMs < WRITING_MS) ? 'writing' : 'broken';
  } catch {
    // The trainer may delete a checkpoint at any moment.
    return existsSync(folder) ? 'broken' : 'no model';
  }
}

async function isWhole(folder: string, names: string[]): Promise<boolean> {
  const weights = names.filter((name) => WEIGHTS.test(name));
  if (weights.length === 0 || !names.some((name) => SETTINGS.test(name))) return false;
  // The index is written after the last shard.
  if (weights.some((name) => SHARD.test(name)) && !names.some((name) => name.endsWith('.index.json')))
    return false;
  const safetensors = weights.filter((name) => name.endsWith('.safetensors'));
  const whole = await Promise.all(safetensors.map((name) => hasAllTensors(path.join(folder, name))));
  return whole.every(Boolean);
}

/** A safetensors file is the length of its header, a header that says where each tensor ends, and the tensors. */
async function hasAllTensors(file: string): Promise<boolean> {
  const handle = await open(file);
  const read = async (from: number, length: number): Promise<Buffer> =>
    (await handle.read(Buffer.alloc(length), 0, length, from)).buffer;
  try {
    const { size } = await handle.stat();
    const headerLength = Number((await read(0, 8)).readBigUInt64LE());
    if (headerLength === 0 || 8 + headerLength > size) return false;
    const header = JSON.parse((await read(8, headerLength)).toString()) as Record<
      string,
      { data_offsets?: number[] }
    >;
    return Object.values(header).every(
      ({ data_offsets }) => 8 + headerLength + (data_offsets?.[1] ?? 0) <= size,
    );
  } finally {
    await handle.close();
  }
}

/** The step that transformers' Trainer recorded in a folder. No score depends on it, so a bad file is passed over. */
export async function recordedStep(folder: string): Promise<number | undefined> {
  try {
    const text = await readFile(path.join(folder, 'trainer_state.json'), 'utf8');
    // Not JSON.parse, which refuses the NaN that Python writes for a diverged loss.
    const step = /"global_step":\s*(\d+)/.exec(text);
    return step ? Number(step[1]) : undefined;
  } catch {
    return undefined;
  }
}
