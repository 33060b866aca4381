import { existsSync } from 'node:fs';
import { InputError } from '../../errors.js';
import { visibleGpus } from '../devices.js';
import type { Environment } from './protocol.js';

/** Where the machine has a GPU that the engine can't use, says why and what to do. */
export async function gpuProblem(
  { device, gpuFault, torch }: Environment,
  env = process.env,
): Promise<string | undefined> {
  const unused = device === 'cpu' && !env.SPELLSWEEP_DEVICE ? (await visibleGpus(env)).join(',') : '';
  if (!gpuFault && !unused && !(device === 'cpu' && wasGivenGpu(env))) return undefined;
  return (
    `PyTorch ${torch} can't use ${unused ? `GPU ${unused}` : 'the GPU'}${gpuFault ? `: ${gpuFault}` : ''}. ` +
    'Check nvidia-smi and CUDA_VISIBLE_DEVICES, then update the driver, or set SPELLSWEEP_PYTHON to an ' +
    'environment whose torch suits the card. SPELLSWEEP_DEVICE=cpu chooses the CPU.'
  );
}

/** Whether this container was handed a card to use. NVIDIA's images say `all` by themselves, and GKE sets no variable. */
export function wasGivenGpu(env = process.env): boolean {
  if (env.SPELLSWEEP_DEVICE || ['', '-1'].includes(env.CUDA_VISIBLE_DEVICES ?? 'unset')) return false;
  const isNamed = !['', 'all', 'none', 'void'].includes(env.NVIDIA_VISIBLE_DEVICES ?? '');
  return isNamed || (Boolean(env.KUBERNETES_SERVICE_HOST) && existsSync('/dev/nvidiactl'));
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
