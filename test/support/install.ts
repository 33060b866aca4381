import { temporalProgram } from '../../infra/programs.js';
import { enginePython } from '../../lib/backends/engine/python.js';
import { weedProgram } from './s3-server.js';
import { log, testFolder, testModel, toolsPython } from './tools.js';

/** Installs what the tests need before any of them starts its clock. */
export default async function install() {
  await Promise.all([
    enginePython(log).then(() => Promise.all([testModel(), testFolder('llama')])),
    toolsPython(),
    temporalProgram(log),
    weedProgram(),
  ]);
}
