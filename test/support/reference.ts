import { once } from 'node:events';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { expect, inject } from 'vitest';
import { cellPerplexity } from '../../lib/scoring/grid.js';

const TOLERANCE = 1e-3;

/** Borrows a process of test/reference/plain_scores.py. */
export async function startReference() {
  const socket = connect(inject('referenceSocket'));
  await once(socket, 'connect');
  const lines = createInterface({ input: socket })[Symbol.asyncIterator]();
  return {
    /** For each { context, labelled }, or an encoder-decoder's { context, answers }: its perplexity, its tokens and its labels' scores. */
    async score(model, contexts) {
      socket.write(`${JSON.stringify({ model, contexts })}\n`);
      return JSON.parse((await lines.next()).value);
    },
    stop: () => void socket.end(),
  };
}

/** The texts of a classification grid, built without the product's renderer. */
export function classificationTexts(inputs, prompts, labels) {
  return inputs.flatMap((input) =>
    prompts.map((prompt) => {
      const context = `${input}\n${prompt} Choices: ${labels.join(', ')}. Answer:`;
      return { context, labelled: labels.map((label) => `${context} ${label}`) };
    }),
  );
}

/** The same for an encoder-decoder, whose answers don't go on from the context. */
export function classificationSides(inputs, prompts, labels) {
  return classificationTexts(inputs, prompts, labels).map(({ context }) => ({ context, answers: labels }));
}

/** Float32 logits leave a perplexity about five digits, so past 50 the bound is relative: 2e-5. */
export function expectPerplexity(actual, expected) {
  expect(Math.abs(actual - expected)).toBeLessThan(TOLERANCE * Math.max(1, expected / 50));
}

export function expectGridToMatch(grid, expected) {
  expect(grid.examples * grid.prompts).toBe(expected.length);
  expected.forEach(({ perplexity, tokens, labels }, cell) => {
    expect(grid.contextTokens[cell]).toBe(tokens);
    if (perplexity === null) expect(grid.contextLogprob[cell]).toBeNaN();
    else expectPerplexity(cellPerplexity(grid, cell), perplexity);
    labels.forEach((score, label) => {
      expect(Math.abs(grid.labelLogprobs[cell * grid.labels + label] - score)).toBeLessThan(TOLERANCE);
    });
  });
}
