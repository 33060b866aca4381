import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** The fault test is the longest and mostly waits, so the others should run beside it. */
class FaultsFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isFaults = ({ moduleId }: TestSpecification) => Number(moduleId.endsWith('faults.test.ts'));
    return (await super.sort(files)).sort((a, b) => isFaults(b) - isFaults(a));
  }
}

const SLOW = 'test/**/*.slow.test.ts';

const project = (name: string, folders: string[], test: object) => ({
  extends: true as const,
  test: { name, include: folders.map((folder) => `test/${folder}/**/*.test.ts`), exclude: [SLOW], ...test },
});

// The limits only end a test that hangs.
const withModels = { globalSetup: 'test/support/install.ts', testTimeout: 600_000, hookTimeout: 600_000 };

export default defineConfig({
  test: {
    env: {
      AWS_EC2_METADATA_DISABLED: 'true',
      HF_HUB_DISABLE_TELEMETRY: '1',
      AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
      OMP_NUM_THREADS: '1',
    },
    globalSetup: 'test/support/reference-pool.ts',
    maxWorkers: 3,
    sequence: { sequencer: FaultsFirst },
    projects: [
      // A hook may have to install a browser.
      project('unit', ['lib', 'runs', 'workers', 'configs'], { testTimeout: 120_000, hookTimeout: 600_000 }),
      project('engine', ['engine'], withModels),
      project('e2e', ['cli', 'ui', 'client', 'workflows', 'infra', 'release'], withModels),
      project('slow', [], { ...withModels, include: [SLOW], exclude: [], testTimeout: 3_600_000 }),
    ],
  },
});
