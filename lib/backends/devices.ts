import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** The NVIDIA GPUs that a process may use, as CUDA_VISIBLE_DEVICES names them. Slurm sets that for a job. */
export async function visibleGpus(env = process.env): Promise<string[]> {
  const listed =
    env.CUDA_VISIBLE_DEVICES ??
    (await promisify(execFile)('nvidia-smi', ['--query-gpu=index', '--format=csv,noheader']).then(
      ({ stdout }) => stdout,
      () => '',
    ));
  return listed.split(/[\s,]+/).filter((gpu) => gpu && gpu !== '-1');
}

/** The kind of device that an engine would choose here. */
export async function localDevice(): Promise<string> {
  const asked = process.env.SPELLSWEEP_DEVICE;
  if (asked) return asked.split(':')[0];
  if ((await visibleGpus()).length > 0) return 'cuda';
  return process.platform === 'darwin' && process.arch === 'arm64' ? 'mps' : 'cpu';
}
