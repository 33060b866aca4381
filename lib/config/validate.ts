import { z } from 'zod';
import { InputError } from '../errors.js';
import { suggest } from '../wording.js';
import type { Placed } from './place.js';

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

export const MAX_LABELS = 1_000;

/** A map from the data's values to words. It is a Map, since an object would sort numeric keys. */
export const labelMap = z.preprocess(
  (value) => (z.core.util.isPlainObject(value) ? new Map(Object.entries(value)) : value),
  z.map(filledText, filledText).max(MAX_LABELS),
);

function typedScalar(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  return WHOLE_NUMBER.test(value)
    ? Number(value.replaceAll('_', ''))
    : (FLAGS.get(value.toLowerCase()) ?? value);
}

/** Files give every scalar as text. This reads it as a number or a boolean for the keys that take no text. */
export function typedScalars<T extends z.ZodObject>(schema: T): z.ZodType<z.output<T>> {
  const fields = new Map<string, z.ZodType>(Object.entries(schema.shape));
  const read = (key: string, value: unknown) => {
    const typed = Array.isArray(value) ? value.map(typedScalar) : typedScalar(value);
    const field = fields.get(key);
    if (typed === value || field?.safeParse(value).success) return value;
    const takesOnlyNumbers = () => field?.safeParse([0]).success && !field.safeParse(['a']).success;
    return Array.isArray(value) && !takesOnlyNumbers() ? value : typed;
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

type Issue = z.core.$ZodIssue;

const MOST_PROBLEMS_SHOWN = 8;
const EXPECTED: Record<string, string> = {
  string: 'text',
  number: 'a whole number in plain digits',
  int: 'a whole number in plain digits',
  boolean: 'true or false',
  array: 'a list, such as [a, b]',
  object: 'a map of keys to values',
  map: 'a map of keys to values',
};

/** Checks a written value against its schema, and reports each problem with its place and its fix. */
export function validate<T>(schema: z.ZodType<T>, { value, place }: Placed<unknown>): Placed<T> {
  const result = schema.safeParse(value, { error: explain });
  if (result.success) return { value: result.data, place };
  const problems = result.error.issues.flatMap(narrow).map((issue) => {
    const key = issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [];
    return place.at(...issue.path, ...key).describe(issue.message);
  });
  const hidden = problems.splice(MOST_PROBLEMS_SHOWN).length;
  throw new InputError([...problems, ...(hidden ? [`… and ${hidden} more.`] : [])].join('\n'));
}

/** Of a union's forms, the user meant the one whose type they wrote: only its problems help. */
function narrow(issue: Issue): Issue[] {
  if (issue.code !== 'invalid_union') return [issue];
  const meant = issue.errors.find((form) => expectedTypes(form).length === 0);
  return (
    meant?.flatMap(narrow).map((inner) => ({ ...inner, path: [...issue.path, ...inner.path] })) ?? [issue]
  );
}

/** The types that a form takes, where the value has none of them. */
function expectedTypes([issue]: Issue[]): string[] {
  if (!issue || issue.path.length > 0) return [];
  if (issue.code === 'invalid_type') return [issue.expected];
  if (issue.code === 'invalid_value') return issue.values.map(String);
  if (issue.code !== 'invalid_union') return [];
  const forms = issue.errors.map(expectedTypes);
  // A union inside a union is a text, which numbers and booleans may stand for.
  return forms.every((types) => types.length > 0) ? (forms[0] ?? []) : [];
}

// Values are not repeated here, since one in the wrong place may be a secret.
function explain(issue: z.core.$ZodRawIssue): string | undefined {
  const known = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : [];
  switch (issue.code) {
    case 'unrecognized_keys':
      return issue.keys.map((key) => explainUnknownKey(key, known)).join(' Also: ');
    case 'invalid_value':
      return `is not a known value. ${suggest(String(issue.input), issue.values.map(String))}`;
    case 'invalid_type':
      return (
        explainType(issue.input, [issue.expected]) + (known.length ? ` Its keys: ${known.join(', ')}.` : '')
      );
    case 'invalid_union': {
      const types = issue.errors.flatMap(expectedTypes);
      return explainType(issue.input, types.includes('boolean') ? ['string'] : types);
    }
    case 'too_small':
      return issue.origin === 'number'
        ? `must be at least ${issue.minimum}.`
        : 'is empty. Fill it in or remove it.';
    case 'too_big':
      return `is past the limit of ${issue.maximum.toLocaleString('en')}. Reduce it.`;
    default:
      return undefined;
  }
}

function explainUnknownKey(key: string, known: string[]): string {
  const quotes = known.includes('parent')
    ? ' If this is a prompt with a colon or braces, put it in quotes.'
    : '';
  return `unknown key "${key}". ${suggest(key, known)}${quotes}`;
}

function explainType(input: unknown, types: string[]): string {
  const expected = types.map((type) => EXPECTED[type] ?? type).join(', or ');
  if (input === undefined || input === null) return `has no value. Write ${expected}.`;
  const needsQuotes = typeof input === 'object' && !Array.isArray(input) && types.includes('string');
  return `must be ${expected}.${needsQuotes ? ' Put a text with a colon or braces in quotes.' : ''}`;
}
