export { poolTurn } from './pool-turn.js';
export { scoreTask } from './score-task.js';
export { sweep } from './sweep.js';
export * from './expand.js';
export * from './nightly.js';
export * from './select.js';
