const CHUNK_BITS = 12;
const CHUNK_SIZE = 1 << CHUNK_BITS;
/** A chunk of longer texts could pass the greatest length of a string. */
const LONGEST_JOINED = 1 << 16;

/** A text for each row. They are joined in chunks: a string each would take several times the memory. */
export class Texts {
  private readonly chunks: ({ text: string; starts: Uint16Array | Uint32Array } | undefined)[] = [];
  private readonly long = new Map<number, string>();
  private pending: string[] = [];
  private pendingChunk = 0;

  /** Rows come in ascending order. One that is left out has the empty text. */
  set(row: number, text: string): void {
    if (text.length > LONGEST_JOINED) {
      this.long.set(row, text);
      return;
    }
    if (row >>> CHUNK_BITS !== this.pendingChunk) this.flush();
    this.pendingChunk = row >>> CHUNK_BITS;
    while (this.pending.length < (row & (CHUNK_SIZE - 1))) this.pending.push('');
    this.pending.push(text);
  }

  /** To be called after the last `set`. */
  flush(): void {
    const { pending } = this;
    if (pending.length === 0) return;
    const text = pending.join('');
    const starts = new (text.length < 2 ** 16 ? Uint16Array : Uint32Array)(pending.length + 1);
    for (let i = 0; i < pending.length; i++) starts[i + 1] = starts[i] + pending[i].length;
    this.chunks[this.pendingChunk] = { text, starts };
    this.pending = [];
  }

  get(row: number): string {
    const chunk = this.chunks[row >>> CHUNK_BITS];
    const i = row & (CHUNK_SIZE - 1);
    const text = chunk && i + 1 < chunk.starts.length ? chunk.text.slice(chunk.starts[i], chunk.starts[i + 1]) : '';
    return text || (this.long.get(row) ?? '');
  }
}
