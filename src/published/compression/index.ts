export { type CompressionBoundOptions, compressionBound, type KeptAs } from './bound.js';
export { conservativeScheme, type OnlineLearner, perceptron } from './conservative.js';
export type { FutureError } from './future-error.js';
export { type ClosedInterval, intervalScheme } from './interval.js';
export type { ReadMessage } from './message.js';
export {
  type Compression,
  type CompressionResult,
  type CompressionScheme,
  compressAndBound,
  type Example,
} from './scheme.js';
export { compressionSampleSize, simpleCompressionBound } from './simple-bound.js';
export { treeScheme } from './tree-scheme.js';
