import type { Cells } from '../../scoring/cells.js';
import { layOut, type Separator } from '../../scoring/layout.js';
import { fittingEncoder, type FittedCell } from './fit.js';
import type { CellTokens } from './pieces.js';
import type { Encoding } from './prepare.js';
import type { Tokenizer } from './tokenizer.js';

export interface EncodedCell extends CellTokens, FittedCell {
  startToken: number;
}

/** A causal model reads each answer as the end of a text. */
export const CONTINUATIONS: Encoding<Tokenizer, EncodedCell> = {
  async encoder(tokenizer: Tokenizer, cells: Cells, separator: Separator) {
    const chat = cells.frame.chat && (await tokenizer.chatLayout(cells.frame));
    const startToken = chat?.startToken ?? tokenizer.startToken;
    return fittingEncoder(tokenizer, cells, async (examples) => {
      const texts = examples.map((own) => own.map((rendered) => layOut(rendered, separator, chat)));
      const encoded = await tokenizer.pieces.encode(texts, typeof chat?.startToken === 'number');
      return encoded.map((tokens) => {
        const { head, joint, body, question, endings } = tokens;
        const ending = Math.max(question.length, ...endings.map(({ length }) => length));
        const length = 1 + head.length + joint.length + body.length + ending;
        return Object.assign(tokens, { startToken, length });
      });
    });
  },

  textsOf({ startToken, lead, head, joint, body, tail, question, endings }) {
    const stem = [startToken].concat(head, joint, body);
    return [lead, ...[tail, question, ...endings].map((ending) => stem.concat(ending))];
  },
};
