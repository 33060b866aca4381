import { cached } from '../../processes/cache.js';
import type { Frame } from '../../prompts/frame.js';
import { joinAt, movedOpening, type AnswerPlace } from '../../scoring/answer-place.js';
import {
  readTemplate,
  SYSTEM_STAND_IN,
  TemplateError,
  type RenderChats,
} from '../../scoring/chat-template.js';
import type { ChatLayout } from '../../scoring/layout.js';
import { InputError } from '../../errors.js';
import type { AnswerPlaces } from '../backend.js';
import type { EngineProcess } from './process.js';
import type { ModelSource } from './protocol.js';

/** For a model's pin. `key` identifies the model and the engine, so that a rerun needs no tokenizer. */
export async function answerPlaces(
  process: EngineProcess,
  source: ModelSource,
  key: unknown,
): Promise<AnswerPlaces> {
  const render: RenderChats = (chats) =>
    cached('chats', [key, chats], () => process.call('describe_chats', { ...source, chats }));
  const placeWith = async (shots: number): Promise<AnswerPlace | undefined> => {
    try {
      return (await readTemplate(render, shots)).place;
    } catch (error) {
      // Plain tasks need no template. A task that does reports the fault when it is scored.
      if (error instanceof TemplateError) return undefined;
      throw error;
    }
  };
  const zeroShot = await placeWith(0);
  return { zeroShot, fewShot: zeroShot && (await placeWith(1)) };
}

/** Lays a frame's chat out with the template of the model that the process holds. */
export async function chatLayout(
  process: Pick<EngineProcess, 'call'>,
  id: string,
  frame: Frame,
): Promise<ChatLayout> {
  const system = frame.system?.trim() ? frame.system : undefined;
  const render: RenderChats = (chats) => process.call('render_chats', { chats });
  const { before, place } = await readTemplate(render, frame.demonstrations?.length ?? 0, system).catch(
    (error: unknown) => {
      // Not a `ModelError`: the model's other tasks go on.
      if (error instanceof TemplateError)
        throw new InputError(`Can't use the model ${id} in this chat: ${error.message}`);
      throw error;
    },
  );
  // Such a frame names cells that were scored right after the header, and these must not join them.
  if (!system && frame.opening === undefined && movedOpening(place, frame.separator) !== undefined) {
    throw new InputError(
      `An earlier version of spellsweep began this run, and didn't score ${id} where it answers. ` +
        'Repeat the command that began it, in place of `resume`, with every worker up to date. The cells that are right are reused.',
    );
  }
  const { opening, separator } = joinAt(place, frame.separator);
  const { parts, startToken } = await process.call('alias_special_tokens', { parts: [...before, opening] });
  return {
    parts: parts.map((part) => part.replaceAll(SYSTEM_STAND_IN, () => system?.trim() ?? '')),
    separator,
    startToken,
  };
}
