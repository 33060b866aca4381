import path from 'node:path';
import { z } from 'zod';
import type { ModelConfig } from '../../config/types.js';
import type { Connection } from './connection.js';

const MOST_NAMES = 10;
const HUB_ID = /^\w[\w.-]*\/\w[\w.-]*$/;

/** vLLM and SGLang add `root`, which is where the weights came from, and `max_model_len`. */
const listSchema = z.object({
  data: z.array(
    z.object({
      id: z.string(),
      root: z.string().nullish(),
      parent: z.string().nullish(),
      max_model_len: z.int().min(2).nullish().catch(null),
    }),
  ),
});
type Entry = z.output<typeof listSchema>['data'][number];

type Named = Pick<ModelConfig, 'id' | 'folder' | 'servedName'>;

export interface Listing {
  /** The name that requests give. */
  name: string;
  /** The most tokens that the server takes, where it says. */
  positions?: number;
  /** Says so where the server's model may not be the one that the id names. */
  doubt?: string;
}

/** Finds a model among those that its server lists. An adapter is never taken to be a server's only model, its base. */
export async function findListing(connection: Connection, model: Named, isAdapter = false): Promise<Listing> {
  const entries = await listModels(connection);
  if (entries.length === 0) return { name: model.servedName ?? model.id };
  const named = model.servedName
    ? entries.find(({ id }) => id === model.servedName)
    : entryOf(model, entries);
  const [only] = entries;
  const mayGuess = !model.servedName && !isAdapter && entries.length === 1 && !otherHubModel(model, only);
  const entry = named ?? (mayGuess ? only : undefined);
  if (!entry) {
    const names = entries.slice(0, MOST_NAMES).map(({ id }) => JSON.stringify(id));
    throw connection.unusable(
      `has no model ${JSON.stringify(model.servedName ?? model.id)}. It serves ${names.join(', ')}` +
        `${entries.length > MOST_NAMES ? ' and more' : ''}. ` +
        'If one of those is this model, name it with servedName, or with --served-name.',
    );
  }
  const source = named ? !model.servedName && otherHubModel(model, entry) : (entry.root ?? entry.id);
  const base = entries.find(({ id }) => id === entry.parent);
  return {
    name: entry.id,
    positions: entry.max_model_len ?? base?.max_model_len ?? undefined,
    doubt: source
      ? `${connection.options.endpoint} serves ${source}, which is taken to be ${model.id}. ` +
        `If it is, servedName: ${JSON.stringify(entry.id)} silences this.`
      : undefined,
  };
}

/** Empty for a server without the route. */
async function listModels(connection: Connection): Promise<Entry[]> {
  const reply = await connection.attempt(() => connection.ask('models'), 4);
  return listSchema.safeParse(reply).data?.data ?? [];
}

/** The entry that has the model's name, else the one that was loaded from it, else the one whose path ends alike. */
function entryOf({ id, folder }: Named, entries: Entry[]): Entry | undefined {
  const isOwn = (name?: string | null): boolean => name === id || (!!folder && name === folder);
  const alike = entries.filter((entry) =>
    [entry.id, entry.root].some((name) => name && lastPart(name) === lastPart(folder ?? id)),
  );
  return (
    entries.find((entry) => isOwn(entry.id)) ??
    entries.find(({ root }) => isOwn(root)) ??
    (alike.length === 1 ? alike[0] : undefined)
  );
}

function lastPart(name: string): string {
  return path.posix.basename(name, '.gguf').toLowerCase();
}

/** The Hub id that an entry was loaded from, where the config names another. An alias or a path tells nothing. */
function otherHubModel({ id, folder }: Named, entry: Entry): string | undefined {
  const source = entry.root ?? entry.id;
  const isHubId = HUB_ID.test(source) && !source.endsWith('.gguf');
  return !folder && isHubId && source.toLowerCase() !== id.toLowerCase() ? source : undefined;
}
