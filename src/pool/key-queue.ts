const LEAST_BATCH = 4096;
const BATCHES = 128;
const SAMPLE_SIZE = 16_384;

/** Hands out row ids by rising key. A run needs few of them, so they are sorted a batch at a time. */
export class KeyQueue {
  private sorted: Uint32Array = new Uint32Array(0);

  constructor(
    private readonly keys: Float64Array,
    private unsorted: Uint32Array,
  ) {}

  take(count: number): number[] {
    let taken: number[] = [];
    while (taken.length < count && this.sorted.length + this.unsorted.length > 0) {
      if (this.sorted.length === 0) this.sortNextBatch();
      const batch = this.sorted.subarray(0, count - taken.length);
      this.sorted = this.sorted.subarray(batch.length);
      taken = [...taken, ...batch];
    }
    return taken;
  }

  /** The ids that are left. */
  get parts(): Uint32Array[] {
    return [this.sorted, this.unsorted];
  }

  /** Keeps the ids that an order-preserving filter returns. */
  async keep(filter: (ids: Uint32Array) => Promise<Uint32Array>): Promise<void> {
    this.sorted = await filter(this.sorted);
    this.unsorted = await filter(this.unsorted);
  }

  private sortNextBatch(): void {
    const { keys, unsorted } = this;
    const stride = Math.ceil(unsorted.length / SAMPLE_SIZE);
    const sample = Float64Array.from(
      { length: Math.ceil(unsorted.length / stride) },
      (_, i) => keys[unsorted[i * stride]],
    );
    const limit = sample.sort()[Math.floor(Math.max(LEAST_BATCH, unsorted.length / BATCHES) / stride)] ?? Infinity;
    const batch: number[] = [];
    const rest = new Uint32Array(unsorted.length);
    let size = 0;
    for (let i = 0; i < unsorted.length; i++) {
      if (keys[unsorted[i]] <= limit) batch.push(unsorted[i]);
      else rest[size++] = unsorted[i];
    }
    this.sorted = Uint32Array.from(batch.sort((a, b) => keys[a] - keys[b] || a - b));
    this.unsorted = rest.subarray(0, size);
  }
}
