import { InputError, messageOf } from '../base/errors.js';
import { amount } from '../base/figures.js';
import { count } from '../base/text.js';
import { type LlmOracleOptions, type LlmReply, llmOracle } from '../oracle/llm.js';
import type { Answerer, Keeper, OracleFlags } from './oracle-flags.js';
import { note } from './output.js';

/** A model that keeps its replies in the project, and says at the end what it has used. */
export function llmAnswerer(url: string, flags: OracleFlags, headers: Record<string, string>): Answerer {
  const { model, question, labelNames, hide, llmParameters } = flags;
  if (model === undefined || question === undefined)
    throw new InputError('--oracle-llm needs --model NAME and --question TEXT.');
  const usage = { replies: 0, inputTokens: 0, outputTokens: 0 };
  let [uncounted, skips] = [0, 0];
  let keeper: Keeper | undefined;
  const onReply = (reply: LlmReply): void => {
    usage.replies++;
    usage.inputTokens += reply.tokens?.input ?? 0;
    usage.outputTokens += reply.tokens?.output ?? 0;
    if (!reply.tokens) uncounted++;
    try {
      keeper?.log.addReply(reply);
    } catch (error) {
      // Its answer is paid for, and goes on to be saved or printed.
      note(`Not saved: ${JSON.stringify(reply)} (${messageOf(error)})`);
    }
  };
  const options: LlmOracleOptions = { model, question, labelNames, hide, llmParameters, headers, onReply };
  let ask = llmOracle(url, options);
  return {
    name: `model ${model}`,
    usage,
    oracle: async (row, context) => {
      const label = await ask(row, context);
      if (label === null) skips++;
      return label;
    },
    keepIn(project) {
      keeper = project;
      ask = llmOracle(url, { ...options, ...project.wording });
    },
    async close() {
      const { replies, inputTokens, outputTokens } = usage;
      if (replies === 0) return;
      const tokens = `${amount(inputTokens)} input and ${count(outputTokens, 'output token')}`;
      const rest = uncounted > 0 ? `; the server gave no count for ${amount(uncounted)} of them` : '';
      note(`The model gave ${count(replies, 'reply', 'replies')}, for ${tokens}${rest}.`);
      if (skips > 0) note(`${count(skips, 'row was', 'rows were')} skipped, since it twice replied with no answer.`);
    },
  };
}
