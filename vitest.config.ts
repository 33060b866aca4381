import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    env: { AWS_EC2_METADATA_DISABLED: 'true', HF_HUB_DISABLE_TELEMETRY: '1' },
    projects: [
      { extends: true, test: { name: 'unit', include: ['test/unit/**/*.test.ts'], testTimeout: 60_000 } },
    ],
  },
});
