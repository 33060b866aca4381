/** Opening brackets and quotes, and Spanish's inverted marks. */
const OPENING = String.raw`[\p{Ps}\p{Pi}¿¡]`;
/** The punctuation of Chinese and Japanese, which brings its own space. */
const FULL_WIDTH = String.raw`(?=[\p{P}\p{S}])[\u3001-\u303f\u30fb\ufe10-\ufe1f\ufe30-\ufe6f\uff01-\uff65]`;
const JOINS_LABEL = new RegExp(
  String.raw`(?:${OPENING}|${FULL_WIDTH}|(?:^|[\s\p{Ps}]|${FULL_WIDTH})["'])$`,
  'u',
);
const FORMERLY_JOINED_LABEL = /(?:[“‘«([{]|(?:^|[\s([{])["'])$/u;
const NEWLY_JOINING = new RegExp(String.raw`(?![“‘«([{])${OPENING}|${FULL_WIDTH}`, 'u');

/** One space, or nothing after an opening quote or bracket, or after full-width punctuation. */
export function defaultSeparator(context: string): string {
  return JOINS_LABEL.test(context.slice(-2)) ? '' : ' ';
}

/** That of scoring version 1. */
export function formerSeparator(context: string): string {
  return FORMERLY_JOINED_LABEL.test(context.slice(-2)) ? '' : ' ';
}

/** Whether a text has a character after which those two differ. */
export function separatesOtherwise(text: string): boolean {
  return NEWLY_JOINING.test(text);
}
