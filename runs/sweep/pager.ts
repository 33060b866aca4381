export const PAGE_CELLS = 50;

/** Where a page stands among the rows that were asked for. `previous` and `next` are values for `from`. */
export interface Paging {
  /** How many of them come before it. */
  before: number;
  /** Absent where a long file was not read to its end. */
  total?: number;
  previous?: number;
  next?: number;
}

/** Is told the place of each row that was asked for, in order, and picks those of the page that starts at `from`. */
export class Pager {
  private readonly earlier: number[] = [];
  private readonly paging: Paging & { total: number } = { before: 0, total: 0 };

  constructor(private readonly from: number) {}

  takes(place: number): boolean {
    const { paging, earlier } = this;
    paging.total++;
    if (place < this.from) {
      paging.before++;
      if (earlier.push(place) > PAGE_CELLS) earlier.shift();
      return false;
    }
    if (paging.total - paging.before <= PAGE_CELLS) return true;
    paging.next ??= place;
    return false;
  }

  get result(): Paging {
    return { ...this.paging, previous: this.earlier.at(0) };
  }
}
