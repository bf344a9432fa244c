import { parsePlain } from './numbers.js';

const CHUNK_BITS = 12;
const CHUNK_SIZE = 1 << CHUNK_BITS;

/** The text of one column. Cells are joined in chunks: a string each would take several times the memory. */
export class Cells {
  length = 0;
  private readonly chunks: { text: string; starts: Uint16Array | Uint32Array }[] = [];
  private pending: string[] = [];

  push(cell: string): void {
    this.length++;
    if (this.pending.push(cell) < CHUNK_SIZE) return;
    const text = this.pending.join('');
    const starts = new (text.length < 2 ** 16 ? Uint16Array : Uint32Array)(CHUNK_SIZE + 1);
    for (let i = 0; i < CHUNK_SIZE; i++) starts[i + 1] = starts[i] + this.pending[i].length;
    this.chunks.push({ text, starts });
    this.pending = [];
  }

  get(row: number): string {
    const chunk = this.chunks[row >>> CHUNK_BITS];
    const i = row & (CHUNK_SIZE - 1);
    return chunk ? chunk.text.slice(chunk.starts[i], chunk.starts[i + 1]) : this.pending[i];
  }

  /** A cell such as -12.5, read in place; NaN for any other. */
  plainNumber(row: number): number {
    const chunk = this.chunks[row >>> CHUNK_BITS];
    const i = row & (CHUNK_SIZE - 1);
    return chunk ? parsePlain(chunk.text, chunk.starts[i], chunk.starts[i + 1]) : NaN;
  }

  /** Up to `size` trimmed cells, evenly spread, since files are often sorted. */
  sample(size: number): string[] {
    const taken = Math.min(size, this.length);
    return Array.from({ length: taken }, (_, i) => this.get(Math.floor((i * this.length) / taken)).trim());
  }
}
