import { count, printable } from '../base/text.js';
import type { Oracle } from '../oracle/oracle.js';
import { bestOf, candidatesOf, MEASURING_DRAWS } from './best-so-far.js';
import { Box, isFlaky } from './box.js';
import { publishCause } from './explain/publish.js';
import type { Explanation } from './explain/reading.js';
import { Inquiry } from './learn/inquiry.js';
import type { Tools } from './learn/learner.js';
import { learnFromSample } from './learn/sample-method.js';
import type { ProbeSettings } from './options.js';
import { Referee, testLength } from './referee.js';
import type { ProbeResult } from './result.js';
import { Runner } from './runner.js';
import type { Setting } from './set-up.js';
import type { Term } from './space/term.js';
import { Stop } from './stop.js';

export interface Ending {
  stopped: ProbeResult['stopped'];
  explanation: Explanation;
}

/** The share of the budget that is held back to measure the last rule. */
const RESERVED_SHARE = 0.1;
/** After this many inputs with one answer the user is warned. */
const SUSPICIOUSLY_ALIKE = 30;
/** After this many draws in a row that cannot be run, too few can for a test ever to end. */
const MOST_SKIPS_IN_A_ROW = 1000;

/** Takes one run from its first query to its ending. */
export class Session {
  readonly runner: Runner;
  readonly box: Box;
  readonly referee: Referee;
  inquiry: Inquiry | undefined;
  private readonly tools: Tools;

  constructor(
    private readonly setting: Setting,
    oracle: Oracle,
    private readonly settings: ProbeSettings,
  ) {
    const { space, distribution, everything, streams, stored } = setting;
    const { budget, repeat } = settings;
    this.runner = new Runner(oracle, settings);
    const box = new Box(space, this.runner, settings);
    this.box = box;
    this.tools = { space, box, random: streams.choices };
    this.referee = new Referee(box, { distribution, everything, random: streams.draws }, settings);
    for (const { point, label, isKnown } of stored) box.store(point, label, isKnown);
    box.reserve = Math.min(MEASURING_DRAWS * repeat, Math.floor(RESERVED_SHARE * budget));
    this.watch();
  }

  async run(): Promise<Ending> {
    try {
      return await this.learn();
    } catch (error) {
      if (!(error instanceof Stop)) throw error;
      const candidates = candidatesOf(this.tools, this.inquiry);
      if (error.reason === 'budget' || error.reason === 'width') await this.measure(candidates, MEASURING_DRAWS);
      return { stopped: this.runner.halt?.reason ?? error.reason, explanation: bestOf(candidates, this.referee) };
    } finally {
      await this.runner.close();
    }
  }

  private async learn(): Promise<Ending> {
    const { box, referee, settings, tools } = this;
    if (settings.repeat === 1 && box.seen.some(isFlaky)) throw new Stop('flaky');
    await this.tryGiven();
    if (settings.method === 'default') {
      const onCause = (term: Term, others: readonly Term[]): void => {
        if (settings.onCause)
          publishCause(tools.space, term, others, box.examples()).map((one) => settings.onCause?.(one));
      };
      const given = this.setting.given.map(({ point }) => point);
      this.inquiry = new Inquiry(tools, referee, { ...settings, onCause }, given);
      return { stopped: 'certified', explanation: await this.inquiry.run() };
    }
    const explanation = await learnFromSample(tools, referee, settings);
    box.reserve = 0;
    try {
      if (!(await referee.test(explanation.graph))) return { stopped: 'certified', explanation };
    } catch (error) {
      if (error instanceof Stop) return { stopped: error.reason, explanation };
      throw error;
    }
    await this.measure([explanation], referee.isExhaustive ? MEASURING_DRAWS : testLength(settings, 1));
    return { stopped: this.runner.halt?.reason ?? 'finished', explanation };
  }

  /** As `git bisect` does, this stops if a good or a bad input is not what it was said to be. */
  private async tryGiven(): Promise<void> {
    const { given, space } = this.setting;
    await this.box.askAll(given.map(({ point }) => point));
    for (const { point, label, name } of given) {
      if (this.box.peek(point) !== label) await this.box.recheck(point);
      const outcome = this.box.peek(point);
      if (outcome === label) continue;
      const failure = `${name} should give ${this.nameOf(label)}, but gave ${this.nameOf(outcome ?? null)}.`;
      this.runner.stop({ reason: 'failed', failure, input: space.rowOf(point) });
      throw new Stop('failed');
    }
  }

  /** Spends what is left of the budget, up to `most` draws. */
  private async measure(candidates: readonly Explanation[], most: number): Promise<void> {
    const { box, settings } = this;
    box.reserve = 0;
    const length = Math.min(most, Math.floor((settings.budget - box.used) / settings.repeat));
    const graphs = candidates.map(({ graph }) => graph);
    try {
      if (length > 0) await this.referee.measure(graphs, length);
    } catch (error) {
      if (!(error instanceof Stop)) throw error;
    }
  }

  /** Reports progress, and notices a box that is not reading its inputs. */
  private watch(): void {
    const { box, referee } = this;
    const { onProgress, onNote } = this.settings;
    let hasWarned = false;
    box.onRead = () => {
      onProgress?.({ queries: box.queries, runs: box.runs.length, test: referee.progress && { ...referee.progress } });
      const { seen } = box;
      if (hasWarned || seen.length !== SUSPICIOUSLY_ALIKE) return;
      hasWarned = true;
      if (seen.some(({ outcome }) => outcome !== seen[0].outcome)) return;
      const answer = this.nameOf(seen[0].outcome ?? null);
      onNote?.(`The first ${seen.length} inputs all gave ${answer}. Does the box read its inputs?`);
    };
    let skips = 0;
    referee.onDraw = (point) => {
      skips = box.peek(point) === null ? skips + 1 : 0;
      const hasAnyRun = (): boolean => box.seen.some(({ outcome }) => outcome !== null);
      if (skips < MOST_SKIPS_IN_A_ROW && (skips !== MOST_SKIPS_IN_A_ROW / 10 || hasAnyRun())) return;
      const failure =
        `The box always gave the same answer: ${count(skips, 'random input')} in a row could not be run. ` +
        'Check the box, or declare which combinations cannot be run.';
      this.runner.stop({ reason: 'failed', failure });
      throw new Stop('failed');
    };
  }

  private nameOf(outcome: 0 | 1 | null): string {
    return `"${outcome === null ? 'cannot be run' : printable(this.settings.labelNames[outcome])}"`;
  }
}
