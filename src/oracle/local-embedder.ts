import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { InputError, messageOf } from '../base/errors.js';
import { printable, quote } from '../base/text.js';
import { USUAL_EMBEDDER } from '../run/options.js';
import type { Embedder } from './embeddings.js';
import { optionalPackage } from './optional-package.js';

/** The part of Transformers.js that is used. It is optional, so its own types may be absent. */
interface Transformers {
  pipeline(
    task: 'feature-extraction',
    model: string,
    options: { dtype: string; cache_dir: string; local_files_only: boolean },
  ): Promise<(texts: string[], options: { pooling: 'mean'; normalize: boolean }) => Promise<{ data: Float32Array }>>;
}

const PACKAGE = '@huggingface/transformers';

/** A model in this process. Nothing is loaded before the first text. */
export function localEmbedder(model: string, onNote?: (note: string) => void): Embedder {
  let extract: ReturnType<Transformers['pipeline']> | undefined;
  return async (texts) => {
    extract ??= load(model, onNote);
    const { data } = await (await extract)([...texts], { pooling: 'mean', normalize: true });
    const dimensions = data.length / texts.length;
    return texts.map((_, i) => data.slice(i * dimensions, (i + 1) * dimensions));
  };
}

async function load(model: string, onNote?: (note: string) => void): ReturnType<Transformers['pipeline']> {
  const { pipeline } = await optionalPackage<Transformers>(
    PACKAGE,
    () => import(PACKAGE),
    'A local embedding model',
    '. Or name a server with --embed-url.',
  );
  const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'asktree', 'models');
  const isFolder = existsSync(join(model, 'config.json'));
  // Eight-bit weights take a quarter of the download, and half the time.
  const open = (isLocal: boolean): ReturnType<Transformers['pipeline']> =>
    pipeline('feature-extraction', isFolder ? resolve(model) : model, {
      dtype: 'q8',
      cache_dir: cache,
      local_files_only: isLocal,
    });
  const isAtHand = isFolder || existsSync(join(cache, model, 'onnx', 'model_quantized.onnx'));
  const size = model === USUAL_EMBEDDER ? ' (23 MB)' : '';
  if (!isAtHand)
    onNote?.(`Downloading the model ${printable(model)}${size} from huggingface.co into ${cache}. No text is sent.`);
  return open(isFolder).catch((error) => {
    throw new InputError(
      `Cannot load the embedding model ${quote(model)}, which needs onnx/model_quantized.onnx, or else --embed-url: ${messageOf(error)}`,
    );
  });
}
