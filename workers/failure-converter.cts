// Moves a failure's message into a payload, where it can be sealed.
// eslint-disable-next-line @typescript-eslint/no-require-imports -- Temporal's SDK loads this file with `require`.
import common = require('@temporalio/common');

export = { failureConverter: new common.DefaultFailureConverter({ encodeCommonAttributes: true }) };
