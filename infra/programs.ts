import { createHash } from 'node:crypto';
import { rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import which from 'which';
import { download } from '../lib/datasets/download/fetch.js';
import { ExplainedError, messageOf } from '../lib/errors.js';
import type { Log } from '../lib/log.js';
import { findInstalled, installOnce } from '../lib/processes/cache.js';
import { runProgram } from '../lib/processes/programs.js';

const VERSION = '1.7.0';
const FOLDER = `temporal-${VERSION}`;
const SLICE_BYTES = 2 ** 18;

/** An archive that holds the Temporal CLI, which needs no other file. */
export interface Build {
  address: string;
  sha256: string;
  /** Where the program is in it. */
  program: string;
}

function released(platform: string, sha256: string): Build {
  const address = `https://github.com/temporalio/cli/releases/download/v${VERSION}/temporal_cli_${VERSION}_${platform}.tar.gz`;
  return { address, sha256, program: 'temporal' };
}

/** The tests download and run conda-forge's build. The others are Temporal's own. */
const BUILDS: Record<string, Build | undefined> = {
  'linux-x64': {
    address: `https://conda.anaconda.org/conda-forge/linux-64/temporalio-cli-${VERSION}-h643be8f_0.conda`,
    sha256: 'e9f74c86435a94c29c3dd4118c68743d0e6ab871fb58a1413899a79a3b97eb72',
    program: 'bin/temporal',
  },
  'linux-arm64': released('linux_arm64', 'f78d8cf0353b4e04c9024f11e66eaba372f07efe9956de0f41cf03bd31c302f3'),
  'darwin-x64': released('darwin_amd64', 'a289156e464bdbb667a125b5e94abeab98a74814771ea4828731970cab4e907c'),
  'darwin-arm64': released(
    'darwin_arm64',
    '88a59ea7b1a51309a873e2a914360865123d5b36528d55f8d7c34c6d79007fda',
  ),
};

const PLATFORM = `${process.platform}-${process.arch}`;

/** The Temporal CLI, if it needs no installing. */
export async function existingTemporal(build = BUILDS[PLATFORM]): Promise<string | undefined> {
  const folder = await findInstalled(FOLDER);
  return (
    (await which('temporal', { nothrow: true })) ?? (folder && build && path.join(folder, build.program))
  );
}

/** The Temporal CLI, which holds the dev server: from PATH, or else downloaded once into the cache folder. */
export async function temporalProgram(log: Log, build = BUILDS[PLATFORM]): Promise<string> {
  const existing = await existingTemporal(build);
  if (existing) return existing;
  if (!build) throw unavailable(`no build is known for ${PLATFORM}`);
  const folder = await installOnce(FOLDER, log, async (empty) => {
    log.info(`Downloading the Temporal CLI ${VERSION}. This happens once.`);
    const { bytes: archive } = await download(build.address).catch((error: unknown) => {
      throw unavailable(`for ${build.address}, ${messageOf(error)}`);
    });
    if (createHash('sha256').update(archive).digest('hex') !== build.sha256)
      throw unavailable(`${build.address} doesn't have the expected checksum`);
    await unpack(archive, build, empty);
  });
  return path.join(folder, build.program);
}

function unavailable(cause: string): Error {
  return new ExplainedError(
    `Can't install the Temporal CLI: ${cause}. Install it yourself (https://docs.temporal.io/cli), so that ` +
      '`temporal` is on PATH, or set TEMPORAL_ADDRESS to a server.',
  );
}

async function unpack(archive: Uint8Array, { address, program }: Build, folder: string): Promise<void> {
  const tar = path.join(folder, 'archive');
  await writeFile(tar, address.endsWith('.conda') ? tarOfConda(archive) : archive);
  await runProgram('tar', ['-xf', tar, '-C', folder, program]);
  await rm(tar);
}

/** A conda package is a zip file, whose `pkg-` entry is a tar file packed with Zstandard. Not every `tar` reads that. */
async function* tarOfConda(archive: Uint8Array): AsyncGenerator<Uint8Array> {
  const [{ unzipSync }, { Decompress }] = await Promise.all([import('fflate'), import('fzstd')]);
  const [packed] = Object.values(unzipSync(archive, { filter: ({ name }) => name.startsWith('pkg-') }));
  const unpacked: Uint8Array[] = [];
  const zstd = new Decompress((bytes) => unpacked.push(bytes));
  // It takes seconds, during which the install's lock must be renewed.
  for (let at = 0; at < packed.length; at += SLICE_BYTES) {
    zstd.push(packed.subarray(at, at + SLICE_BYTES), at + SLICE_BYTES >= packed.length);
    yield* unpacked.splice(0);
  }
}
