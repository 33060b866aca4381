// Lends processes of test/reference/plain_scores.py to test files, since each takes seconds to import torch.
import { spawn, type ChildProcessByStdio } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Readable, Writable } from 'node:stream';
import type { TestProject } from 'vitest/node';
import { enginePython } from '../../lib/backends/engine/python.js';
import { packagePath } from '../../lib/paths.js';
import { log } from './tools.js';

declare module 'vitest' {
  interface ProvidedContext {
    referenceSocket: string;
  }
}

type Reference = ChildProcessByStdio<Writable, Readable, null>;

const linesIn = (chunk: Buffer) => chunk.toString('latin1').split('\n').length - 1;

export default async function serveReferences(project: TestProject) {
  const [all, idle] = [new Set<Reference>(), new Set<Reference>()];

  async function start(): Promise<Reference> {
    const quiet = { HF_HUB_DISABLE_PROGRESS_BARS: '1', TRANSFORMERS_VERBOSITY: 'error' };
    const child = spawn(await enginePython(log), [packagePath('test/reference/plain_scores.py')], {
      env: { ...process.env, ...project.config.env, ...quiet },
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    child.stdin.on('error', () => undefined);
    all.add(child.on('exit', () => idle.delete(child)));
    return child;
  }

  /** A connection has a process to itself. That is lent again only if it has answered every request. */
  async function lend(socket: Socket) {
    socket.on('error', () => undefined);
    const [waiting] = idle;
    idle.delete(waiting);
    const child = waiting ?? (await start());
    let unanswered = 0;
    const countAnswers = (chunk) => (unanswered -= linesIn(chunk));
    socket.on('data', (chunk) => (unanswered += linesIn(chunk))).pipe(child.stdin, { end: false });
    child.stdout.on('data', countAnswers).pipe(socket);
    socket.on('close', () => {
      child.stdout.off('data', countAnswers).unpipe(socket);
      if (unanswered === 0 && child.exitCode === null) idle.add(child);
      else child.kill();
    });
  }

  const folder = mkdtempSync(path.join(tmpdir(), 'spellsweep-references-'));
  const server = createServer((socket) => void lend(socket));
  await once(server.listen(path.join(folder, 'socket')), 'listening');
  project.provide('referenceSocket', path.join(folder, 'socket'));
  return () => {
    server.close();
    for (const child of all) child.kill();
    rmSync(folder, { recursive: true, force: true });
  };
}
