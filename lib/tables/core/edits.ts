/** Replaces the text from `start` to `end`, or inserts at `start`. */
export interface Edit {
  start: number;
  end?: number;
  text: string;
}

export function edited(text: string, edits: Edit[]): string {
  let copied = 0;
  const pieces = edits
    .toSorted((a, b) => a.start - b.start)
    .map((edit) => {
      const kept = text.slice(copied, edit.start);
      copied = edit.end ?? edit.start;
      return kept + edit.text;
    });
  return pieces.join('') + text.slice(copied);
}
