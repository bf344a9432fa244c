/** A command's usage line, and its flags with their help, from the text of `--help`. */
export function parseHelp(text) {
  const entries = text.replace(/\n {3,}/g, ' ').matchAll(/^ {2}(?:(-\w), )?(--[\w-]+)( <.*?>| \[.*?\])?(?: +(.*))?$/gm);
  const flags = {};
  for (const [, short, name, value, help = ''] of entries)
    for (const spelling of short ? [short, name] : [name]) flags[spelling] = { takesValue: value?.[1] === '<', help };
  const usage = /^Usage: .*/.exec(text)?.[0].replace('[options]', '') ?? '';
  return { arguments: usage.match(/<.*?>|\[.*?\]/g) ?? [], flags };
}

/** Help says "(default: x)" or "x (the default)". */
function defaultIn(help) {
  const [, after, before] = /default: "?([^)"]+)|(\S+) \(the default\)/.exec(help) ?? [];
  return after ?? before;
}

/**
 * The ways in which a command line written for the release breaks on this help. A released flag is `{ value, choices,
 * default, repeatable }`, each only where it applies.
 */
export function helpBreaks(released, text) {
  const now = parseHelp(text);
  const breaks = released.arguments.slice(now.arguments.length).map((name) => `${name} is gone`);
  for (const [i, name] of now.arguments.entries())
    if (name.startsWith('<') && !released.arguments[i]?.startsWith('<')) breaks.push(`${name} is now required`);
  for (const [name, was] of Object.entries(released.flags)) {
    if (!now.flags[name]) {
      breaks.push(`${name} is gone`);
      continue;
    }
    const { takesValue, help } = now.flags[name];
    if (takesValue !== Boolean(was.value)) breaks.push(`${name} ${takesValue ? 'now needs a' : 'takes no'} value`);
    if (was.repeatable && !help.includes('repeatable')) breaks.push(`${name} is not repeatable`);
    if (was.default && was.default !== defaultIn(help)) breaks.push(`${name} does not default to ${was.default}`);
    const words = help.match(/[\w-]+/g) ?? [];
    for (const choice of was.choices ?? []) if (!words.includes(choice)) breaks.push(`${name} lost ${choice}`);
  }
  return breaks;
}
