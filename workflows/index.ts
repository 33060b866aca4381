export { findFolders } from './find-folders.js';
export { poolTurn } from './pool-turn.js';
export { scoreTask } from './score-task.js';
export { predict, select, sweep } from './runs.js';
export * from './expand.js';
export * from './nightly.js';
export { courier } from './alerts.js';
