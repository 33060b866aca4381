import type { Rendered } from '../prompts/render.js';
import { defaultSeparator } from '../prompts/separator.js';

const BETWEEN_DEMONSTRATIONS = '\n\n';

/** What joins a label to a plain context: a text, or a rule that gives one. Undefined is the default rule. */
export type Separator = string | ((context: string) => string) | undefined;

/** A chat template, as the text before, between and after its messages. */
export interface ChatLayout {
  parts: string[];
  /** What joins a label to the last part: the task's separator, or else the template's white space. */
  separator: string;
  /** The special token that it opens with, which then serves as the start token. */
  startToken: number | null;
}

/** One cell's texts. Each of `lead`, `context`, `question` and `labelled` starts with the one before it. */
export interface CellTexts {
  /** What perplexity leaves out: the chat up to the user's last message. */
  lead: string;
  context: string;
  /** What the labels follow: in a chat, the context and the opening of the assistant's answer. */
  question: string;
  labelled: string[];
  /** How many of the context's first characters other rows are likely to have too. */
  shared?: number;
}

/** Joins a cell's demonstrations, context and answers, as plain text or as a chat. */
export function layOut(
  { demonstrations, context: own, answers, shared }: Rendered,
  separator: Separator = defaultSeparator,
  chat?: ChatLayout,
): CellTexts {
  if (!chat) {
    const answered = (context: string, answer: string): string =>
      context + (typeof separator === 'string' ? separator : separator(context)) + answer;
    const shown = demonstrations.map(({ context, answer }) => answered(context, answer));
    const context = [...shown, own].join(BETWEEN_DEMONSTRATIONS);
    return {
      lead: '',
      context,
      question: context,
      labelled: answers.map((answer) => answered(context, answer)),
      shared,
    };
  }
  const messages = demonstrations.flatMap(({ context, answer }) => [context, answer]);
  const before = [...messages, ''].map((message, index) => chat.parts[index] + message).join('');
  const question = before + own + chat.parts[chat.parts.length - 1];
  return {
    // A space before the message belongs to its first word.
    lead: before.replace(/ $/, ''),
    context: before + own,
    question,
    labelled: answers.map((answer) => question + chat.separator + answer),
  };
}
