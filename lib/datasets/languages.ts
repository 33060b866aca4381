import { InputError } from '../errors.js';

const NAMES = new Intl.DisplayNames('en', { type: 'language', fallback: 'none' });

/** The English name of an ISO 639-3 language, as a prompt would say it: `arb` is Arabic. */
export function languageName(code: string): string {
  const name = /^[a-z]{3}$/.test(code) ? NAMES.of(code) : undefined;
  if (!name) {
    throw new InputError(
      `Unknown language ${JSON.stringify(code)}. Use a three-letter ISO 639-3 code, such as fra or deu.`,
    );
  }
  return name;
}
