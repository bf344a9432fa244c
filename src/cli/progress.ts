import type { LearnOptions } from '../api/learn.js';
import type { AnyStatus } from '../api/learner.js';
import { amount } from '../base/figures.js';
import { count } from '../base/text.js';
import { describe } from '../goals/index.js';
import type { Retry } from '../oracle/call-queue.js';
import type { EmbeddingProgress } from '../oracle/embeddings.js';
import type { Source } from '../source/source.js';
import type { ColumnReport } from '../table/features.js';
import type { About, Description } from '../words/description.js';
import { type Counts, caller } from './caller.js';
import { noteColumns } from './describe-columns.js';
import { abortOnInterrupt } from './interrupt.js';
import { note } from './output.js';

const MILLISECONDS_BETWEEN = { terminal: 100, log: 2000 };
const BAR_WIDTH = 24;

/** One line on stderr: rewritten in a terminal, and repeated now and then in a log. */
export class Progress {
  private shownAt = -Infinity;

  update(describe: () => string, counts?: Counts): void {
    const { isTTY, columns } = process.stderr;
    if (performance.now() - this.shownAt < MILLISECONDS_BETWEEN[isTTY || caller ? 'terminal' : 'log']) return;
    this.shownAt = performance.now();
    const line = describe();
    if (caller) caller.send({ progress: line, ...counts });
    else if (isTTY) process.stderr.write(`\r${line.slice(0, (columns || Infinity) - 1)}\x1b[K`);
    else note(line);
  }

  interject(text: string): void {
    this.clear();
    note(text);
  }

  /** Makes room for other output. */
  clear(): void {
    if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  }
}

export function embeddingBar(): (progress: EmbeddingProgress) => void {
  const line = new Progress();
  return ({ done, total }) => {
    const full = Math.floor((BAR_WIDTH * done) / total);
    const bar = caller ? '' : `[${'#'.repeat(full).padEnd(BAR_WIDTH, '.')}] `;
    if (done === total) line.clear();
    else line.update(() => `Embedding ${bar}${amount(done)} of ${count(total, 'text')}`);
  };
}

export function describeRetry({ id, reason, waitSeconds }: Retry): string {
  return `Row ${id}: ${reason}. Trying again in ${waitSeconds.toFixed(1)} s.`;
}

/** Bad news comes first, so that a narrow terminal does not cut it off. */
export function describeProgress(status: AnyStatus, about: About): string {
  const { verdict, progress } = describeStatus(status, about);
  return verdict.tone === 'bad' ? `${verdict.headline} · ${progress}` : progress;
}

export function describeStatus(status: AnyStatus, about: About): Description {
  return describe({ ...status, stopped: status.settled ? 'finished' : 'interrupted' }, about);
}

/** Shows a run to a person: the columns, progress and retries on stderr, and Ctrl-C to stop. */
export class Watcher {
  columns: ColumnReport[] = [];
  private readonly progress = new Progress();
  private nextAdvice = 0;

  constructor(
    private readonly source: Pick<Source, 'rowCount'>,
    private readonly options: LearnOptions,
  ) {}

  /** Runs `work` with the options that report to this watcher. */
  async watch<T>(work: (options: LearnOptions) => Promise<T>): Promise<T> {
    const { progress, options } = this;
    return work({
      ...options,
      signal: abortOnInterrupt(),
      onColumns: (report) => {
        this.columns = report;
        if (!('check' in options)) noteColumns(report, this.source.rowCount);
      },
      onNote: note,
      onEmbedding: embeddingBar(),
      onProgress: (status) => {
        // A run that is over has its advice in the result.
        if (status.labels >= this.nextAdvice && !status.settled) {
          const { advice } = describeStatus(status, options);
          if (advice?.isUrgent) progress.interject(advice.text);
          this.nextAdvice = advice?.isUrgent ? Infinity : 1.1 * status.labels;
        }
        progress.update(() => describeProgress(status, options), { labels: status.labels });
      },
      onRetry: (retry) => progress.interject(describeRetry(retry)),
    }).finally(() => progress.clear());
  }
}
