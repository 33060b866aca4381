import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { InputError } from '../lib/errors.js';

/** The NVIDIA GPUs that this process may use, as CUDA_VISIBLE_DEVICES names them. Slurm sets that for a job. */
export async function visibleGpus(): Promise<string[]> {
  const listed =
    process.env.CUDA_VISIBLE_DEVICES ??
    (await promisify(execFile)('nvidia-smi', ['--query-gpu=index', '--format=csv,noheader']).then(
      ({ stdout }) => stdout,
      () => '',
    ));
  return listed.split(/[\s,]+/).filter((gpu) => gpu && gpu !== '-1');
}

export function groupGpus(gpus: string[], size: number): string[][] {
  if (gpus.length === 0) {
    throw new InputError('Found no GPU for --gpus-per-worker. Name them with --gpus, or check nvidia-smi.');
  }
  if (gpus.length % size !== 0) {
    throw new InputError(
      `The GPUs ${gpus.join(',')} don't make groups of ${size}. Change --gpus-per-worker, or choose some with --gpus.`,
    );
  }
  return Array.from({ length: gpus.length / size }, (_, at) => gpus.slice(at * size, (at + 1) * size));
}
