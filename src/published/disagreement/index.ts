export {
  ballAround,
  type CoefficientOptions,
  disagreementCoefficient,
  disagreementRegion,
  distanceBetween,
  enclosingRadius,
  type WeightOptions,
} from './tools.js';
export { type TreeCoefficientOptions, type TreeCoefficients, treeCoefficients } from './tree-coefficients.js';
