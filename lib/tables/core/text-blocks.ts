import { InputError } from '../../errors.js';
import { decodeBlocks } from '../../files.js';
import { LIMITS } from '../../limits.js';
import { count } from '../../wording.js';
import type { Reading } from './options.js';
import type { Content } from './unpack.js';

const FEWEST_CHARACTERS = 2 ** 18;

/** Each block ends with a line break, but for the last. There is at least one, though it may be empty. */
export async function* textBlocks(content: Content, { name, source }: Reading): AsyncGenerator<string> {
  let text = '';
  let end = 0;
  for await (const piece of decodeBlocks(content.blocks(), name, source.encoding)) {
    if (piece === '') continue;
    // A block is handed over only once more text follows, so that a small file is one block.
    if (end > 0 && text.length >= FEWEST_CHARACTERS) {
      yield text.slice(0, end);
      [text, end] = [text.slice(end), 0];
    }
    // A CR at the very end may be half of a CRLF.
    const lastBreak = piece.includes('\n') ? piece.lastIndexOf('\n') : piece.slice(0, -1).lastIndexOf('\r');
    if (lastBreak >= 0) end = text.length + lastBreak + 1;
    text += piece;
    checkHeld(text, name);
  }
  yield text;
}

/** Refuses a line, or a JSON document, that is too large to hold in memory. */
export function checkHeld(text: string, name: string): void {
  if (text.length <= LIMITS.bytes) return;
  throw new InputError(
    `${name} has more than ${count(LIMITS.bytes)} characters in one line or one JSON document. ` +
      'Save it as CSV or JSON Lines, with a whole row on each line.',
  );
}
