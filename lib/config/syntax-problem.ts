import type { YAMLError } from 'yaml';

const PROBLEMS: Record<string, string> = {
  BAD_DQ_ESCAPE: 'a backslash in double quotes starts an escape. Double it, or use single quotes.',
  DUPLICATE_KEY: 'this key is written twice. Remove one of the two.',
  MULTIPLE_DOCS: 'a second document starts here. Remove the --- line.',
  TAB_AS_INDENT: 'is indented with a tab. Use spaces.',
};

/** The cause and the fix of a parser's error on this line, which is never repeated: it may hold a secret. */
export function syntaxProblem({ code, message }: YAMLError, line: string, isJson: boolean): string {
  if (line.startsWith('```')) return 'is a Markdown code fence. Remove the lines that start with ```.';
  if (/(?:^\s*-?|:)\u00a0/.test(line))
    return 'has a no-break space, as copied from a web page. Type a plain space.';
  if (PROBLEMS[code]) return PROBLEMS[code];
  if (isJson) return 'is not JSON. Check the commas, brackets and double quotes, and remove any comment.';
  return `${message}. Check the indentation and brackets, and put quotes around any text that starts with punctuation or holds ": ".`;
}
