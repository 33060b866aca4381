import type { Example, Frame } from './frame.js';
import { defaultSeparator, renderContext } from './render.js';

const BETWEEN_DEMONSTRATIONS = '\n\n';

/** A chat template, as the text before, between and after its turns. */
export interface ChatLayout {
  parts: string[];
  /** The special token that it opens with, which then serves as the start token. */
  startToken: number | null;
}

/** One cell's texts. Each of `lead`, `context`, `question` and `labelled` starts with the one before it. */
export interface CellTexts {
  /** What perplexity leaves out: the chat up to the user's last turn. */
  lead: string;
  context: string;
  /** What the labels follow: in a chat, the context and the assistant's header. */
  question: string;
  labelled: string[];
}

/** Lays a cell out after its demonstrations, as plain text or as a chat. */
export function layOut(
  frame: Omit<Frame, 'maxInputTokens'>,
  prompt: string,
  example: Example,
  chat?: ChatLayout,
): CellTexts {
  const shown = (frame.demonstrations ?? []).map(({ input, label }) => [
    renderContext(frame, prompt, input),
    label,
  ]);
  const own = renderContext(frame, prompt, example.input);
  const labels = frame.labels ?? (example.target === undefined ? [] : [example.target]);
  if (!chat) {
    const answer = (context: string, label: string): string =>
      context + (frame.separator ?? defaultSeparator(context)) + label;
    const context = [...shown.map(([asked, label]) => answer(asked, label)), own].join(
      BETWEEN_DEMONSTRATIONS,
    );
    return { lead: '', context, question: context, labelled: labels.map((label) => answer(context, label)) };
  }
  const before = [...shown.flat(), ''].map((turn, place) => chat.parts[place] + turn).join('');
  const question = before + own + chat.parts[chat.parts.length - 1];
  return {
    // A space before the turn belongs to its first word.
    lead: before.replace(/ $/, ''),
    context: before + own,
    question,
    labelled: labels.map((label) => question + (frame.separator ?? '') + label),
  };
}
