export type { FiniteClass } from './finite-class.js';
export { listClass } from './list.js';
