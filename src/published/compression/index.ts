export { type CompressionBoundOptions, compressionBound, type KeptAs } from '../../compression/bound.js';
export type { FutureError } from '../../compression/future-error.js';
export type { ReadMessage } from '../../compression/message.js';
export { conservativeScheme, type OnlineLearner, perceptron } from './conservative.js';
export { type ClosedInterval, intervalScheme } from './interval.js';
export {
  type Compression,
  type CompressionResult,
  type CompressionScheme,
  compressAndBound,
  type Example,
} from './scheme.js';
export { compressionSampleSize, simpleCompressionBound } from './simple-bound.js';
