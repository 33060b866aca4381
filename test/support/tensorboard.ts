import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { packagePath } from '../../lib/paths.js';
import { toolsPython } from './tools.js';

/** What TensorBoard's own reader finds in a folder of logs. */
export async function readEvents(logs) {
  const script = packagePath('test/reference/read_events.py');
  return JSON.parse((await promisify(execFile)(await toolsPython(), [script, logs])).stdout);
}
