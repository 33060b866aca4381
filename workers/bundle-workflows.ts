// Part of the build: bundling at start-up would cost every worker seconds.
import { writeFile } from 'node:fs/promises';
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';
import { packagePath } from '../lib/paths.js';

const { code } = await bundleWorkflowCode({
  workflowsPath: packagePath('dist/workflows/index.js'),
  logger: new DefaultLogger('WARN'),
});
await writeFile(packagePath('dist/workflow-bundle.js'), code);
