import { z } from 'zod';

// Not 1.000 or 1,000, which each have two readings.
const WHOLE_NUMBER = /^[+-]?(?:\d+(?:\.0)?|\d{1,3}(?:_\d{3})+)$/;
const FLAGS = new Map([
  ['true', true],
  ['yes', true],
  ['false', false],
  ['no', false],
]);

/** Text that an editor or a JavaScript caller may take for a number or a boolean, such as the label 1. */
export const looseText = z.union([z.string(), z.number(), z.boolean()]).transform(String);

export const filledText = looseText.refine(
  (text) => text.trim() !== '',
  'is empty. Fill it in or remove it.',
);

/** Files give every scalar as text. This reads it as a number or a boolean for the keys that take no text. */
export function typedScalars<T extends z.ZodObject>(schema: T): z.ZodType<z.output<T>> {
  const fields = new Map<string, z.ZodType>(Object.entries(schema.shape));
  const read = (key: string, value: unknown) => {
    if (typeof value !== 'string') return value;
    const typed = WHOLE_NUMBER.test(value)
      ? Number(value.replaceAll('_', ''))
      : FLAGS.get(value.toLowerCase());
    return typed === undefined || fields.get(key)?.safeParse(value).success ? value : typed;
  };
  return z.preprocess((written) => {
    if (!z.core.util.isPlainObject(written)) return written;
    const given = Object.entries(written).filter(([key, value]) => value !== undefined || !fields.has(key));
    return Object.fromEntries(given.map(([key, value]) => [key, read(key, value)]));
  }, schema);
}

/** A map of settings, where an unknown key is an error. */
export function section<T extends z.ZodRawShape>(
  shape: T,
): z.ZodType<z.output<z.ZodObject<T, z.core.$strict>>> {
  return typedScalars(z.strictObject(shape));
}
