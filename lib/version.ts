import { readFileSync } from 'node:fs';
import { packagePath } from './paths.js';

export const { version: VERSION } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as {
  version: string;
};
