export type { ClassName } from '../../contract/settings.js';
export { builtInClass } from './built-in-class.js';
export type { ClassOptions } from './features.js';
export type { FiniteClass } from './finite-class.js';
export { listClass } from './list.js';
