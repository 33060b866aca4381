import { afterAll } from 'vitest';
import { startCli, until } from './cli.js';

const started: ReturnType<typeof startCli>[] = [];
afterAll(() => Promise.all(started.splice(0).map((process) => process.kill())));

export { freePort } from '../../infra/dev-server.js';

/** Starts a command that is killed after the file's tests, if it still runs. */
export function background(args, options) {
  started.push(startCli(args, options));
  return started.at(-1)!;
}

/** Starts `worker` or `serve`, and waits for `count` "ready" lines. */
export async function standing(args, env = {}, count = 1) {
  const process = background(args, { env });
  /** Its log so far. A line that is not JSON throws. */
  const lines = (message?: string) =>
    process.output.stderr
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line))
      .filter(({ msg }) => message === undefined || msg === message);
  await until(`${args.join(' ')} is ready`, () => {
    if (process.child.exitCode !== null)
      throw new Error(`${args.join(' ')} ended:\n${process.output.stderr}`);
    return lines('ready').length >= count;
  });
  return { ...process, lines };
}
