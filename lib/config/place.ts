import { InputError } from '../errors.js';

export type KeyPath = readonly PropertyKey[];

/** Where a value was written, so that an error can name the file, the line and the key, or else the flag. */
export class Place {
  /** `source` is a flag or a file's name, or a function that names any key in it. */
  constructor(
    private readonly source: string | ((keys: KeyPath) => string),
    private readonly lineOf: (keys: KeyPath) => number | undefined = () => undefined,
    private readonly keys: KeyPath = [],
  ) {}

  at(...keys: KeyPath): Place {
    return new Place(this.source, this.lineOf, [...this.keys, ...keys]);
  }

  /** Such as `sweep.yaml, line 7, tasks[1].labels: …`. */
  describe(problem: string): string {
    if (typeof this.source !== 'string') return `${this.source(this.keys)}: ${problem}`;
    const line = this.lineOf(this.keys);
    return `${[this.source, line && `line ${line}`, keyText(this.keys)].filter(Boolean).join(', ')}: ${problem}`;
  }

  error(problem: string): InputError {
    return new InputError(this.describe(problem));
  }
}

/** Such as `tasks[1].labels`. */
export function keyText(keys: KeyPath): string {
  const parts = keys.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`));
  return parts.join('').replace(/^\./, '');
}

/** A value and the place where it was written. */
export interface Placed<T> {
  value: T;
  place: Place;
}
