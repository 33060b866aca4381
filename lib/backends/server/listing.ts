import path from 'node:path';
import { z } from 'zod';
import type { ModelConfig } from '../../config/types.js';
import { ModelError } from '../backend.js';
import { complete } from './completions.js';
import { BadReply, type Connection } from './connection.js';

const MOST_NAMES = 10;
const HUB_ID = /^\w[\w.-]*\/\w[\w.-]*$/;
/** SGLang takes only prompts that are more than this many tokens below its listed limit, or its cache's size. */
const SGLANG_RESERVE = 6;

/** vLLM and SGLang add `root`, which is where the weights came from, an adapter's `parent`, and `max_model_len`. */
const listSchema = z.object({
  data: z.array(
    z.object({
      id: z.string(),
      owned_by: z.string().nullish().catch(null),
      root: z.string().nullish(),
      parent: z.string().nullish(),
      max_model_len: z.int().min(2).nullish().catch(null),
    }),
  ),
});
type Entry = z.output<typeof listSchema>['data'][number];

const sglangSchema = z.object({
  model_path: z.string().optional().catch(undefined),
  max_req_input_len: z.int().min(2).optional().catch(undefined),
});
type SglangFacts = z.output<typeof sglangSchema>;

type Named = Pick<ModelConfig, 'id' | 'folder' | 'servedName'>;

export interface Listing {
  /** The name that requests give. */
  name: string;
  /** For an adapter: the name of the model under it. */
  base?: string;
  /** The most tokens that the server takes, where it says. */
  positions?: number;
  /** Where a prompt's limit is more than one token below that. */
  longestPrompt?: number;
}

/** Finds a model among those that its server lists. Only `servedName` can vouch for one that the list doesn't name. */
export async function findListing(connection: Connection, model: Named): Promise<Listing> {
  const listed = await listModels(connection);
  if (listed.length === 0) return { name: model.servedName ?? (await heededName(connection, model.id)) };
  const sglang = listed.some(isSglang) ? await askSglang(connection) : undefined;
  // SGLang's `root` only repeats its name for the model.
  const entries = listed.map((each) =>
    each.parent ? each : { ...each, root: sglang?.model_path ?? each.root },
  );
  const entry = model.servedName ? entryNamed(model.servedName, entries) : entryOf(model, entries);
  if (!entry) {
    const names = entries.slice(0, MOST_NAMES).map(({ id }) => JSON.stringify(id));
    throw connection.unusable(
      `has no model ${JSON.stringify(model.servedName ?? model.id)}. It serves ${names.join(', ')}` +
        `${entries.length > MOST_NAMES ? ' and more' : ''}. ` +
        'If one of those is this model, name it with servedName, or with --served-name.',
    );
  }
  const other = !model.servedName && otherHubModel(model, entry);
  if (other) {
    throw connection.unusable(
      `serves ${other} as ${JSON.stringify(entry.id)}. Give that as the id, or, to score it as ${model.id} ` +
        `all the same, set servedName: ${JSON.stringify(entry.id)} or --served-name.`,
    );
  }
  const base = entry.parent ? (entries.find(({ id }) => id === entry.parent) ?? entries[0]) : undefined;
  const stated = entry.max_model_len ?? base?.max_model_len ?? undefined;
  return {
    name: isColonName(model.servedName, entry) ? colonName(entry) : requestName(entry),
    base: base && !base.parent ? (sglang ? withoutColons(base.id) : base.id) : undefined,
    ...(sglang ? sglangLimits(stated, sglang) : { positions: stated }),
  };
}

/** Whether the server would give the base's scores for this name. */
export async function namesOnlyBase(connection: Connection, name: string): Promise<boolean> {
  return (await listModels(connection)).some((entry) => entry.id === name && requestName(entry) !== name);
}

/** Empty for a server without the route. */
async function listModels(connection: Connection): Promise<Entry[]> {
  const reply = await connection.attempt(() => connection.ask('models'), 4);
  return listSchema.safeParse(reply).data?.data ?? [];
}

/** Without a list, a name shows which model answers only if the server refuses other names. */
async function heededName(connection: Connection, name: string): Promise<string> {
  const request = { model: 'no-such-model', prompt: [100, 101] };
  if ((await connection.attempt(() => complete(connection, request), 1)) instanceof BadReply) return name;
  throw connection.unusable(
    'lists no models, and answers to any name, so nothing shows that it serves this one. ' +
      `If it does, set servedName: ${JSON.stringify(name)} or --served-name.`,
  );
}

function isSglang({ owned_by }: Entry): boolean {
  return owned_by === 'sglang';
}

/** SGLang lists an adapter by its own name, and ignores all of a request's name up to the first colon. */
function requestName(entry: Entry): string {
  return entry.parent && isSglang(entry) ? colonName(entry) : entry.id;
}

function colonName({ id, parent }: Entry): string {
  return `${withoutColons(parent ?? '')}:${id}`;
}

function withoutColons(name: string): string {
  return name.replaceAll(':', '-');
}

function isColonName(name: string | undefined, entry: Entry): boolean {
  return Boolean(entry.parent) && (name === `${entry.parent}:${entry.id}` || name === colonName(entry));
}

function entryNamed(name: string, entries: Entry[]): Entry | undefined {
  return entries.find(({ id }) => id === name) ?? entries.find((entry) => isColonName(name, entry));
}

/** Empty where a proxy hides the route, whose name has changed once. */
async function askSglang(connection: Connection): Promise<SglangFacts> {
  for (const route of ['../server_info', '../get_server_info']) {
    const reply = await connection.ask(route).catch((error: unknown) => {
      if (!(error instanceof BadReply || error instanceof ModelError)) throw error;
    });
    const facts = sglangSchema.safeParse(reply).data;
    if (facts) return facts;
  }
  return {};
}

/** `positions` sets where inputs are cut, and so which cells are the same. It falls only for a small cache. */
function sglangLimits(stated: number | undefined, facts: SglangFacts): Omit<Listing, 'name'> {
  const tooLong = facts.max_req_input_len ?? (stated && stated - SGLANG_RESERVE);
  if (!tooLong) return {};
  return { positions: Math.min(stated ?? Infinity, tooLong + SGLANG_RESERVE), longestPrompt: tooLong - 1 };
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
