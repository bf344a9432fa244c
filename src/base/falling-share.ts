/** Share j of endlessly many: k / ((j + k)(j + k + 1)). They sum to 1, and fall slowly over the first k. */
export function fallingShare(j: number, k: number): number {
  return k / ((j + k) * (j + k + 1));
}
