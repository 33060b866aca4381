import { expect, test } from 'vitest';
import { defaultDtype } from '../../../lib/backends/engine/default-dtype.js';

const PYTHIA = { float16: 0.04, bfloat16: 0.5 };
const OVERFLOWING = { float16: null, bfloat16: 0.04 };
const [ROOMY, TIGHT] = [60e9, 3e9];

test.each([
  ['a sound dtype stays', 'float16', PYTHIA, ROOMY, 'float16', ['float16']],
  ['float32 needs no measuring', 'float32', PYTHIA, TIGHT, 'float32', []],
  ['float32 is taken where it fits', 'bfloat16', PYTHIA, ROOMY, 'float32', ['bfloat16']],
  ['else the other half dtype', 'bfloat16', PYTHIA, TIGHT, 'float16', ['bfloat16', 'float16']],
  ['a dtype that overflows is not sound', 'float16', OVERFLOWING, TIGHT, 'bfloat16', ['float16', 'bfloat16']],
  [
    'with no sound one, its own stays',
    'bfloat16',
    { float16: null, bfloat16: 0.5 },
    TIGHT,
    'bfloat16',
    ['bfloat16', 'float16'],
  ],
])('%s', async (_, own, roundings, room, expected, loads) => {
  const loaded = [];
  const roundingIn = async (dtype) => (loaded.push(dtype), roundings[dtype]);
  expect(await defaultDtype({ own, parameters: 1e9, room, roundingIn })).toBe(expected);
  expect(loaded).toEqual(loads);
});
