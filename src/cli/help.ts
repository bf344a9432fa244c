import type { Command } from 'commander';

interface Summary {
  /** Its arguments. */
  usage: string;
  does: string;
  /** To follow the command's name. */
  example: string;
  /** Of a command with many flags, those that most people need. */
  common?: string;
}

const ANSWERING = '--ask --oracle-llm --model --question --oracle';

/** Each command has a module of its name, which is loaded only when it is wanted. */
export const COMMANDS: Record<string, Summary> = {
  demo: {
    usage: '',
    does: 'learn a rule on a real table, and check its certificate against every label',
    example: '--web',
  },
  inspect: {
    usage: '<table>',
    does: 'show how each column of a table is read, and whether it will be split on',
    example: 'tickets.csv',
  },
  learn: {
    usage: '<table>',
    does: 'ask about few rows, and return a tree with a certificate',
    example: 'tickets.csv --ask --question "Escalate this?" --budget 300 --out rule.json',
    common: `${ANSWERING} --budget --depth --leaves --text --out`,
  },
  fill: {
    usage: '<table>',
    does: "give every row a label, the oracle's or a guess, for as few calls as keep a promise",
    example: 'tickets.csv --oracle "python judge.py" --max-error 0.05 --out labelled.csv',
    common: `${ANSWERING} --max-error --budget --guide --out`,
  },
  estimate: {
    usage: '<table>',
    does: "give each class's share of the table, and of each group, with proven ranges",
    example: 'posts.csv --web --question "Is this toxic?" --group channel --budget 300',
    common: `--web ${ANSWERING} --group --budget --within`,
  },
  label: {
    usage: '[table]',
    does: 'label rows on a web page, alone or with colleagues',
    example: 'tickets.csv --question "Escalate this?" --budget 300 --out rule.json',
    common: '--question --label-names --hide --budget --host --out',
  },
  next: {
    usage: '[table]',
    does: 'write the next rows to label as CSV, for a spreadsheet',
    example: 'tickets.csv --out batch.csv',
    common: '--count --by --out',
  },
  answer: {
    usage: '<file>',
    does: 'take in a batch from asktree next, once its labels are filled in',
    example: 'batch.csv --project tickets.asktree',
  },
  status: {
    usage: '[project]',
    does: 'show where a project stands, and export its answers or its model',
    example: 'tickets.asktree --out rule.json',
  },
  audit: {
    usage: '<table>',
    does: 'certify a rule that you already use, or show a tree that provably beats it',
    example: 'tickets.csv --rule-column escalated --ask --budget 300',
    common: `--rule --rule-column ${ANSWERING} --budget`,
  },
  check: {
    usage: '<model> <table>',
    does: 'measure a saved rule on any table, and say whether it has got worse',
    example: 'rule.json june.csv --web --budget 200',
    common: `--web ${ANSWERING} --budget --within`,
  },
  probe: {
    usage: '<inputs>',
    does: 'recover the rule by which a black box fails, trying any input',
    example: 'flags.json --run ./build.sh',
    common: '--run --jobs --budget --project --out',
  },
  fit: {
    usage: '<table>',
    does: 'find the tree with the fewest mistakes on a labelled table',
    example: 'labelled.csv --label-column fraud --depth 3 --out rule.json',
    common: '--label-column --depth --ignore --time-limit --out',
  },
  predict: {
    usage: '<model> <table>',
    does: "print a table as CSV, with the model's prediction as its last column; an oracle decides deferred rows",
    example: 'rule.json june.csv > predicted.csv',
    common: '--names --as --oracle',
  },
  export: {
    usage: '<model>',
    does: 'write a model as rules, SQL, code or a picture',
    example: 'rule.json --format sql --dialect postgresql',
  },
  report: {
    usage: '<model>',
    does: 'write one HTML page for a reviewer: the tree, its certificate, and how to repeat it',
    example: 'rule.json --out report.html',
  },
  verify: {
    usage: '<result> [table]',
    does: "derive a model, or the labels of fill, again from the table and a project's answers, with no oracle",
    example: 'rule.json --project tickets.asktree',
  },
  theta: {
    usage: '<table>',
    does: 'compute the disagreement coefficient θ of the trees of a table; no labels are needed',
    example: 'grid.csv --depth 2',
  },
};

export const PROGRAM_OPENING = `Example:
  asktree demo
  asktree learn ${COMMANDS.learn.example}

Most people need learn, fill, estimate or check. Each has a --help of its own.
`;

/** What comes before the list of all its flags. */
export function openingOf(command: Command): string {
  const { example, common } = COMMANDS[command.name()];
  const help = command.createHelp();
  const options = command.options.filter(({ long = '' }) => common?.split(' ').includes(long));
  const width = Math.max(...options.map(({ flags }) => flags.length));
  const flags = options.map((option) => help.formatItem(option.flags, width, option.description, help));
  return [
    'Example:',
    `  asktree ${command.name()} ${example}`,
    '',
    ...(common ? ['Most used:', ...flags, ''] : []),
  ].join('\n');
}
