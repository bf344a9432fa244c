export { type Chosen, type ClassLearner, createClassLearner, learnClass } from './learn-class.js';
export { type Algorithm1Options, type Algorithm1Result, algorithm1 } from './simulate.js';
