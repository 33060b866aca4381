import { cached } from '../../processes/cache.js';
import type { Fault } from '../../scoring/faults.js';
import { SCORING_VERSION, type Pin } from '../backend.js';
import type { EngineProcess } from './process.js';
import type { Description, ModelSource, TokenizerChanges } from './protocol.js';

/** `key` identifies the model and the engine, so that a rerun needs no tokenizer. */
export function tokenizerChanges(
  process: EngineProcess,
  source: ModelSource,
  key: unknown,
): Promise<TokenizerChanges> {
  return cached('tokenizers', key, () => process.call('tokenizer_changes', source));
}

/** For a model's pin: today's method, and the faults that version 1 had with this model. */
export function corrections(
  { rebuilt, sampled, lossy, startToken, formerStartToken }: TokenizerChanges,
  { attentionCap, encoderDecoder }: Partial<Description> = {},
): Pick<Pin, 'scoringVersion' | 'corrected'> {
  const found: Partial<Record<Fault, boolean>> = {
    sampling: sampled,
    cap: attentionCap,
    start: !encoderDecoder && startToken !== formerStartToken,
    tokens: rebuilt,
    labels: lossy,
  };
  const corrected = (Object.keys(found) as Fault[]).filter((fault) => found[fault]);
  return { scoringVersion: SCORING_VERSION, corrected };
}
