import { EXIT } from './exit.js';

/** Aborts on SIGTERM or Ctrl-C, and when a parent worker lets go or dies. A second Ctrl-C ends the process. */
export function stopSignal(): AbortSignal {
  const stopping = new AbortController();
  const stop = (): void => stopping.abort();
  process.on('SIGTERM', stop).once('SIGINT', () => {
    stop();
    process.once('SIGINT', () => process.exit(EXIT.failure));
  });
  process.on('disconnect', stop);
  if (process.send && !process.connected) stop();
  return stopping.signal;
}
