import type { Dtype } from '../../config/types.js';
import { LARGE_ROUNDING } from '../../scoring/rounding.js';

export interface DtypeFacts {
  /** The dtype that the model's files name. */
  own: Dtype;
  parameters: number;
  /** The bytes that weights may take on all the GPUs. */
  room: number;
  /** Loads the model, and gives its rounding: null where it gives NaN or infinity. */
  roundingIn(dtype: Dtype): Promise<number | null>;
}

/** A model's dtype on a GPU: its own, unless that rounds too much and a sound one fits. */
export async function defaultDtype(facts: DtypeFacts): Promise<Dtype> {
  const { own, parameters, room } = facts;
  const isSound = async (dtype: Dtype): Promise<boolean> =>
    ((await facts.roundingIn(dtype)) ?? Infinity) <= LARGE_ROUNDING;
  if (own === 'float32' || (await isSound(own))) return own;
  // The other half dtype comes last, since float16 may overflow on a text that the probe doesn't have.
  if (4 * parameters <= room) return 'float32';
  const other = own === 'float16' ? 'bfloat16' : 'float16';
  return (await isSound(other)) ? other : own;
}
