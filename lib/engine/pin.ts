import type { Dtype } from '../config/types.js';
import { InputError } from '../errors.js';
import { EngineError } from './engine-process.js';
import type { ModelSource } from './protocol.js';

/** A model fixed to one revision and dtype, with what planning needs to know of it. */
export interface Pin {
  id: string;
  folder?: string;
  /** A Hub commit, or a folder's content hash. */
  revision: string;
  dtype: Dtype;
  quantization?: string;
  parameters: number;
  /** The most tokens in a text, with the start token. */
  positions: number;
  /** Texts longer than this can't share their prefixes. */
  window?: number;
  /** The kind of device on the model's pool: it sizes the shards. */
  device: string;
  /** From the config: score its tasks as chats, unless a task says otherwise. */
  chat?: boolean;
}

/** No task can be scored with this model as it is named or stored. */
export class ModelError extends InputError {
  override name = 'ModelError';
  constructor(id: string, reason: string) {
    super(`Can't use the model ${id}: ${reason}`);
  }
}

/** Names the model in the engine's word that it is unusable. Any other error stays as it is. */
export function naming(id: string, error: unknown): unknown {
  return error instanceof EngineError && error.kind === 'model' ? new ModelError(id, error.message) : error;
}

export function sourceOf(pin: Pick<Pin, 'id' | 'folder' | 'revision'>): ModelSource {
  return pin.folder ? { model: pin.folder } : { model: pin.id, revision: pin.revision };
}
