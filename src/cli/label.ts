import { once } from 'node:events';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { numberWhere, parseOptions, wholeNumber } from '../base/options.js';
import { printable } from '../base/text.js';
import { DISPATCHER_OPTIONS, Dispatcher } from '../project/dispatcher.js';
import type { Project } from '../project/project.js';
import type { ApiOptions } from '../server/api.js';
import { Site } from '../server/site.js';
import type { Source } from '../source/source.js';
import { noteColumns } from './describe-columns.js';
import { addExampleFlags, addOutputFlags, numberFlag } from './flags.js';
import { abortOnInterrupt } from './interrupt.js';
import type { ProjectFlags } from './kept-flags.js';
import { addRunFlags } from './known-labels.js';
import { ORACLES } from './oracle-flags.js';
import { checkWritable, note } from './output.js';
import { presentKept, type ResultFlags } from './present.js';
import { addProjectFlags, ownName, whereAnswersAre, withKeptProject, withProject } from './project-flags.js';
import { SOURCE_ARGUMENT, withSource } from './source.js';

export interface PageFlags extends ResultFlags, Pick<ProjectFlags, 'twice' | 'by'> {
  host?: string;
  port?: number;
  publicUrl?: URL;
  open: boolean;
  newToken?: boolean;
  lease?: number;
}

const PAGE_OPTIONS = {
  ...DISPATCHER_OPTIONS,
  port: wholeNumber(0, 65_535).optional(),
  twice: numberWhere((x) => x >= 0 && x <= 1, 'a share from 0 to 1').optional(),
};

export function define(command: Command): void {
  command.argument('[table]', `${SOURCE_ARGUMENT} (default: the project's)`);
  addPageFlags(command);
  addOutputFlags(addRunFlags(addProjectFlags(command, 'TABLE.asktree')));
  addExampleFlags(command, 'the model and the report').action(runLabel);
}

export function addPageFlags(command: Command): Command {
  return command
    .optionsGroup('The page:')
    .addOption(numberFlag('--port <n>', 'default: the last one, or any that is free'))
    .option('--no-open', 'do not open a browser')
    .option('--host <address>', 'share the page, as with 0.0.0.0 (default: 127.0.0.1)')
    .option('--public-url <url>', 'where a proxy or tunnel offers the page', parseUrl)
    .option('--new-token', 'make the links that were handed out useless')
    .addOption(numberFlag('--lease <seconds>', 'how long a row stays with someone who is silent (default: 120)'))
    .addOption(numberFlag('--twice <share>', 'ask a second person about this share of the rows, from 0 to 1'));
}

function parseUrl(text: string): URL {
  if (/^https?:\/\//.test(text) && URL.canParse(text)) return new URL(text);
  throw new InvalidArgumentError('It must be like https://labels.example.org/.');
}

function runLabel(location: string | undefined, flags: ProjectFlags & PageFlags): Promise<void> {
  parseOptions(PAGE_OPTIONS, { twice: flags.twice });
  checkWritable(flags.out, [location, flags.known]);
  return withKeptProject(location, flags, async (project) => {
    await servePage(project, flags);
    note(whereAnswersAre(project.folder, project.state.entries.size));
  });
}

/** `--web`, for a command that can take any oracle. `complete` adds the flags that depend on the table. */
export function askOnPage<Flags extends ProjectFlags & PageFlags>(
  location: string,
  given: Flags,
  complete: (source: Source, flags: Flags) => Promise<Flags>,
): Promise<void> {
  parseOptions(PAGE_OPTIONS, { twice: given.twice });
  checkWritable(given.out, [location, given.known, given.teach]);
  return withSource(location, given, async (source) => {
    const flags = await complete(source, given);
    await withProject(given.project as string, source, flags, {}, async (project) => {
      await servePage(project, flags);
      note(whereAnswersAre(project.folder, project.state.entries.size));
    });
  });
}

export function addWebFlag(command: Command): Command {
  const others = ['labelColumn', 'ask', 'oracle', 'oracleEach', 'oracleUrl', 'oracleLlm'];
  const web = new Option('--web', 'people, on the labelling page').conflicts(others);
  return command.addOption(web.helpGroup(ORACLES));
}

/** Serves the page until Ctrl-C, and then prints the result. */
export async function servePage(project: Project, flags: PageFlags, labelOf?: ApiOptions['labelOf']): Promise<void> {
  const { port, leaseSeconds } = parseOptions(PAGE_OPTIONS, {
    port: flags.port,
    leaseSeconds: flags.lease,
  });
  const { serve } = await import('../server/server.js');
  const site = new Site(flags.host ?? '127.0.0.1', flags.publicUrl);
  const signal = abortOnInterrupt();
  const dispatcher = new Dispatcher(project, { leaseSeconds, signal, onNote: note });
  const { replayer } = dispatcher;
  try {
    while (!replayer.columns && !replayer.failure && !signal.aborted) await replayer.nextChange(signal);
    if (replayer.columns) noteColumns(replayer.columns, project.source.rowCount);
    else await replayer.tell();
    const isPrivate = !site.isShared && !site.publicUrl;
    const suggestedName = isPrivate ? (flags.by ?? ownName()) : null;
    const { links, close } = await serve(dispatcher, {
      site,
      port,
      newToken: flags.newToken,
      layout: flags,
      suggestedName,
      labelOf,
    });
    // Only this link carries a name. Any other asks for one.
    const ownLink = links[0] + (flags.by === undefined ? '' : `&${new URLSearchParams({ by: flags.by })}`);
    note(`Label at ${isPrivate ? ownLink : links.join('\n      or ')}`);
    if (flags.by !== undefined)
      note(isPrivate ? `Under another name: ${links[0]}` : `As ${printable(flags.by)}: ${ownLink}`);
    if (site.isShared)
      note('Whoever has the link sees the rows. This is plain HTTP, so share it only on a network that you trust.');
    note('Ctrl-C stops the server and prints the result.');
    if (flags.open && process.stderr.isTTY) await (await import('open')).default(ownLink).catch(() => {});
    if (!signal.aborted) await once(signal, 'abort');
    close();
    await presentKept(project, await replayer.finish(), replayer.columns ?? [], flags);
  } finally {
    await dispatcher.close();
  }
}
