export { treeScheme } from './api/tree-scheme.js';
export * from './published/algorithms/index.js';
export * from './published/bounds/index.js';
export * from './published/classes/index.js';
export * from './published/compression/index.js';
export * from './published/disagreement/index.js';
