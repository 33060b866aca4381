// The settings that Hugging Face's own libraries read, so that one login or switch covers models and data alike.
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { resolvePath } from '../../paths.js';

function isOn(variable: string): boolean {
  return /^(1|on|yes|true)$/i.test(process.env[variable] ?? '');
}

/** The variable that forbids downloads, if one does. */
export function offlineVariable(): string | undefined {
  return ['HF_HUB_OFFLINE', 'HF_DATASETS_OFFLINE'].find(isOn);
}

function hubHome(): string {
  const { env } = process;
  return env.HF_HOME || path.join(env.XDG_CACHE_HOME || '~/.cache', 'huggingface');
}

/** Where downloaded models are. */
export function hubCache(): string {
  return resolvePath('.', process.env.HF_HUB_CACHE || path.join(hubHome(), 'hub'));
}

/** The environment's token, or else the one that `hf auth login` saved. */
export async function hubToken(): Promise<string | undefined> {
  const { env } = process;
  const given = env.HF_TOKEN?.trim() || env.HUGGING_FACE_HUB_TOKEN?.trim();
  if (given || isOn('HF_HUB_DISABLE_IMPLICIT_TOKEN')) return given;
  const file = resolvePath('.', env.HF_TOKEN_PATH || path.join(hubHome(), 'token'));
  // Public data needs no token, and a refusal says how to give one.
  return (await readFile(file, 'utf8').catch(() => undefined))?.trim();
}
