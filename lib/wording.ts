import didYouMean from 'didyoumean2';

/** Rounds for display, with no "-0.00". */
export function fixed(value: number, digits: number): string {
  return value.toFixed(digits).replace(/^-(?=[0.]+$)/, '');
}

export function percent(fraction: number): string {
  return fixed(fraction * 100, 1);
}

export function signed(text: string): string {
  return Number(text) > 0 ? `+${text}` : text;
}

export function pText(p: number): string {
  if (p === 0) return '0';
  return p < 0.0001 ? p.toExponential(1) : p.toPrecision(2);
}

export function count(value: number): string {
  return Math.round(value).toLocaleString('en');
}

export function counted(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? '' : 's'}`;
}

/** 512 bytes, 1.5 MB. */
export function byteCount(bytes: number): string {
  const units = ['kB', 'MB', 'GB', 'TB'];
  const power = Math.min(Math.floor(Math.log10(bytes) / 3), units.length);
  return power < 1 ? counted(bytes, 'byte') : `${fixed(bytes / 1000 ** power, 1)} ${units[power - 1]}`;
}

export function formatDuration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** 15 s to 8 min. */
export function durationRange(most: number, least = most): string {
  const [from, to] = [least, most].map(formatDuration);
  if (from === to) return to;
  return least > 0 ? `${from} to ${to}` : `up to ${to}`;
}

/** An ISO 8601 time as `2027-01-05 02:00`. */
export function toMinute(time: string): string {
  return time.slice(0, 16).replace('T', ' ');
}

/** 135M, 1.3B. */
export function parameterCount(parameters: number): string {
  return parameters === 0 ? 'size unknown' : parameters.toLocaleString('en', { notation: 'compact' });
}

/** For the page: a hyphen that starts a number becomes a minus sign. */
export function withMinusSigns(text: string): string {
  return text.replace(/(?<=^|[\s*(])-(?=\d)/g, '−');
}

export function listed(names: string[]): string {
  return new Intl.ListFormat('en-GB').format(names);
}

/** A user's text in a message: short, on one line, with control characters made visible. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 40 ? `${text.slice(0, 40)}…` : text);
}

export function quoteAll(texts: string[]): string {
  const more = texts.length > 20 ? ` and ${texts.length - 20} more` : '';
  return texts.slice(0, 20).map(quote).join(', ') + more;
}

export function forShell(word: string): string {
  return /^[\w@+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** A command in a message. It names its store, so that it works as pasted in any folder. */
export function commandOn(store: string, ...words: string[]): string {
  return `\`${['spellsweep', ...words, '--store', store].map(forShell).join(' ')}\``;
}

/** The end of an error about an unknown name: the nearest known one, or else all of them. */
export function suggest(unknown: string, known: readonly string[]): string {
  // A looser likeness, as of fp16 to float16, counts only among names that start alike.
  const alike = known.filter((name) => name[0] === unknown[0]);
  const nearest = didYouMean(unknown, known, { threshold: 0.5 }) ?? didYouMean(unknown, alike);
  return nearest === null ? `Use one of: ${known.join(', ')}.` : `Did you mean "${nearest}"?`;
}
