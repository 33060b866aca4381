import { readdir, readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import type { ModelConfig } from '../config/types.js';
import { hubCache } from '../datasets/download/hub-settings.js';
import { sumOf } from '../lists.js';
import type { Pin } from './backend.js';

/** A folder may hold the same weights in both formats. */
const WEIGHT_FILES = [/^model.*\.safetensors$/, /^pytorch_model.*\.bin$/];
/** As in `SmolLM2-135M` or `opt-1.3b`. */
const SIZE_IN_NAME = /(?<=^|[-_])(\d+(?:\.\d+)?)([mb])(?=$|[-_])/i;

/** A rough count without Python or the network: from the weights on this machine, or else from the model's name. */
export async function guessParameters(model: ModelConfig): Promise<number | undefined> {
  const weighed = await parametersOnDisk(model).catch(() => undefined);
  if (weighed) return weighed;
  const size = SIZE_IN_NAME.exec(path.basename(model.id));
  return size ? Number(size[1]) * (size[2].toLowerCase() === 'b' ? 1e9 : 1e6) : undefined;
}

/** Whether a model is an encoder-decoder, where its config is on this machine. Only a pin knows for sure. */
export async function guessSharing({ id, folder }: ModelConfig): Promise<Pick<Pin, 'noSharing'>> {
  try {
    const config = await configIn(folder ?? (await cachedSnapshot(id)));
    return config.is_encoder_decoder === true ? { noSharing: true } : {};
  } catch {
    return {};
  }
}

async function configIn(folder: string): Promise<Record<string, unknown>> {
  return JSON.parse(await readFile(path.join(folder, 'config.json'), 'utf8')) as Record<string, unknown>;
}

async function parametersOnDisk({ id, folder }: ModelConfig): Promise<number> {
  const root = folder ?? (await cachedSnapshot(id));
  const names = await readdir(root);
  const weights = WEIGHT_FILES.map((pattern) => names.filter((name) => pattern.test(name))).find(
    (found) => found.length > 0,
  );
  const files = await Promise.all((weights ?? []).map((name) => stat(path.join(root, name))));
  const config = await configIn(root);
  const bytesEach = String(config.dtype ?? config.torch_dtype).endsWith('16') ? 2 : 4;
  return Math.round(sumOf(files, ({ size }) => size) / bytesEach);
}

/** Any revision will do, since they hardly differ in size. */
async function cachedSnapshot(id: string): Promise<string> {
  const snapshots = path.join(hubCache(), `models--${id.replace('/', '--')}`, 'snapshots');
  return path.join(snapshots, (await readdir(snapshots))[0]);
}
