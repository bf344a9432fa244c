import { PAPER_ROWS } from './experiment.js';
import { type Line, noisyLines } from './line.js';

/** How the labels of Algorithm 1's experiments are flipped: the chance, and how far from the true threshold. */
const NOISES = {
  '0.1': [0.1, PAPER_ROWS],
  '0': [0, PAPER_ROWS],
  '0.01': [0.01, PAPER_ROWS],
  '0.3': [0.3, PAPER_ROWS],
  '0.45': [0.45, PAPER_ROWS],
  '0.3 in a band': [0.3, 100_000],
};
export type Noise = keyof typeof NOISES;

export function paperLines(name: Noise): () => Line {
  const [noise, band] = NOISES[name];
  return noisyLines(PAPER_ROWS, noise, 1, band);
}
