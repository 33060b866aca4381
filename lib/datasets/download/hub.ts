import { downloadFile, listFiles, type ListFileEntry } from '@huggingface/hub';
import type { DataSource } from '../../config/data-source.js';
import { InputError, messageOf } from '../../errors.js';
import { sumOf } from '../../lists.js';
import { quote, quoteAll } from '../../wording.js';
import { checkDownloadSize, download, DownloadError } from './fetch.js';
import { hubToken, offlineVariable } from './hub-settings.js';

const HUB = 'https://huggingface.co';
/** The branch in which the Hub keeps the main one as Parquet, whatever its own format. */
const CONVERTED = 'refs/convert/parquet';
/** How the Hub's tools name a shard: `cola/test-00000-of-00001.parquet`, or `cola/test/0000.parquet`. */
const SHARD_PATH = /^(?:(.+)\/)?([^/]+?)(?:-\d{5}-of-\d{5}[^/]*|\/\d{4})\.parquet$/;

/** Parquet files, by config and split. */
type Catalogue = Map<string, Map<string, ListFileEntry[]>>;

function endpoint(): string {
  return (process.env.HF_ENDPOINT || HUB).replace(/\/+$/, '');
}

export function pageOf({ hub }: DataSource): string {
  return `${endpoint()}/datasets/${hub}`;
}

/** The library's requests go this way, which has the proxy and the retries, and gives the token to the Hub alone. */
const hubFetch: typeof fetch = async (address, request) => {
  const offline = offlineVariable();
  if (offline) throw new DownloadError(`it is not in the cache, and ${offline} forbids downloads`);
  // A mirror passes on the Hub's own links to the next page.
  const url = (address as string | URL).toString().replace(`${HUB}/`, `${endpoint()}/`);
  const token = url.startsWith(`${endpoint()}/`) && (await hubToken());
  const sent = {
    ...(request?.headers as Record<string, string>),
    ...(token && { authorization: `Bearer ${token}` }),
  };
  const { bytes, status, headers } = await download(url, sent);
  return new Response(new Uint8Array(bytes), { status, headers: [...headers] });
};

function placeOf({ hub = '' }: DataSource, revision: string) {
  return { repo: { type: 'dataset', name: hub } as const, revision, hubUrl: endpoint(), fetch: hubFetch };
}

/** The Parquet files of one split, in order. */
export async function downloadSplit(source: DataSource): Promise<Buffer[]> {
  try {
    const { revision, catalogue } = await findParquet(source);
    const files = choose(choose(catalogue, 'config', source), 'split', source);
    checkDownloadSize(sumOf(files, ({ size }) => size));
    const shards = [];
    for (const { path } of files) {
      const blob = await downloadFile({ ...placeOf(source, revision), path, xet: false });
      shards.push(checkWhole(Buffer.from((await blob?.arrayBuffer()) ?? new ArrayBuffer(0))));
    }
    return shards;
  } catch (error) {
    if (error instanceof DownloadError || error instanceof InputError) throw error;
    throw new DownloadError(`the server answered in an unknown form (${messageOf(error)})`);
  }
}

async function findParquet(source: DataSource): Promise<{ revision: string; catalogue: Catalogue }> {
  const { revision: wanted = 'main' } = source;
  for (const revision of wanted === 'main' ? [CONVERTED, wanted] : [wanted]) {
    const catalogue = await catalogueOf(source, revision).catch((error: unknown) => {
      const isAbsent = error instanceof DownloadError && [400, 404, 501].includes(error.status ?? 0);
      if (revision === wanted || !isAbsent) throw error;
    });
    if (catalogue?.size) return { revision, catalogue };
  }
  throw new DownloadError('no Parquet files of it were found', 404);
}

async function catalogueOf(source: DataSource, revision: string): Promise<Catalogue> {
  const files = [];
  for await (const file of listFiles({ ...placeOf(source, revision), recursive: true })) files.push(file);
  const catalogue: Catalogue = new Map();
  for (const file of files.sort((a, b) => (a.path < b.path ? -1 : 1))) {
    const [, folder = 'data', split] = SHARD_PATH.exec(file.path) ?? [];
    if (!split) continue;
    const config = folder === 'data' && revision !== CONVERTED ? 'default' : folder;
    const splits = catalogue.get(config) ?? new Map<string, ListFileEntry[]>();
    catalogue.set(config, splits.set(split, [...(splits.get(split) ?? []), file]));
  }
  return catalogue;
}

/** The named config or split, or the only one. */
function choose<T>(options: Map<string, T>, setting: 'config' | 'split', source: DataSource): T {
  const names = [...options.keys()];
  const name = source[setting] ?? (names.length === 1 ? names[0] : 'default');
  if (names.includes(name)) return options.get(name) as T;
  const fault =
    source[setting] === undefined ? `has several ${setting}s` : `has no ${setting} ${quote(name)}`;
  throw new InputError(
    (key) => `${source.hub} ${fault}. Set ${key(`data.${setting}`)} to one of ${quoteAll(names)}.`,
  );
}

function checkWhole(bytes: Buffer): Buffer {
  if (bytes.subarray(-4).toString() !== 'PAR1')
    throw new DownloadError('the server sent no whole Parquet file');
  return bytes;
}
