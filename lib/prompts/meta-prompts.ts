/** Table 2 of Gonen et al. */
export const META_PROMPTS = [
  'Write a paraphrase for the following sentence: {seed} Paraphrase:',
  '{seed} Paraphrase:',
  'Write a likely paraphrase of the text: {seed} Paraphrase:',
  'Write a sentence similar to the following one: {seed} Paraphrase:',
  'Paraphrase the following sentence: {seed} Paraphrase:',
  'Write a variation of this sentence: {seed}',
  'How would you say the following sentence in a different way? {seed}',
];
