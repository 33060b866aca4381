import { distinct } from '../lists.js';
import { Place, type Placed } from './place.js';

/**
 * The models or tasks of a run. A flag keeps the entries that it names, in the config's order and with their
 * settings, and adds the names that the config lacks.
 */
export function chooseEntries<T>(
  entries: Placed<T>[],
  flag: { name: string; values: string[] | undefined },
  nameOf: (entry: T) => string | undefined,
  create: (name: string) => T,
): Placed<T>[] {
  if (!flag.values) return entries;
  const wanted = new Set<string | undefined>(flag.values);
  const kept = entries.filter(({ value }) => wanted.has(nameOf(value)));
  const added = distinct(flag.values).filter((name) => !kept.some(({ value }) => nameOf(value) === name));
  return [...kept, ...added.map((name) => ({ value: create(name), place: new Place(flag.name) }))];
}
