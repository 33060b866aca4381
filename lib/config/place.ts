import { InputError } from '../errors.js';

export type KeyPath = readonly PropertyKey[];

/** Where a value was written, so that an error can name the file, the line and the key. */
export class Place {
  constructor(
    private readonly source: string,
    private readonly lineOf: (keys: KeyPath) => number | undefined = () => undefined,
    private readonly keys: KeyPath = [],
  ) {}

  at(...keys: KeyPath): Place {
    return new Place(this.source, this.lineOf, [...this.keys, ...keys]);
  }

  /** Such as `sweep.yaml, line 7, tasks[1].labels: …`. */
  describe(problem: string): string {
    const line = this.lineOf(this.keys);
    const key = this.keys.map((part) => (typeof part === 'number' ? `[${part}]` : `.${String(part)}`));
    const parts = [this.source, line && `line ${line}`, key.join('').replace(/^\./, '')];
    return `${parts.filter(Boolean).join(', ')}: ${problem}`;
  }

  error(problem: string): InputError {
    return new InputError(this.describe(problem));
  }
}

/** A value and the place where it was written. */
export interface Placed<T> {
  value: T;
  place: Place;
}
