// Part of the build. The public types go into one file, so that a user's compiler never meets our libraries' types.
import { rollup } from 'rollup';
import { dts } from 'rollup-plugin-dts';
import { packagePath } from '../lib/paths.js';

const bundle = await rollup({
  input: packagePath('dist/client/index.d.ts'),
  plugins: [dts()],
  treeshake: { moduleSideEffects: false },
  logLevel: 'silent',
});
await bundle.write({ file: packagePath('dist/index.d.ts') });
