import { Fragment } from 'preact';
import { count } from '../../base/text.js';
import type { LeafChecks } from '../../run/statement.js';
import type { Standing, Task } from '../../server/protocol.js';
import { leavesIn, listAt } from '../../tree/chain.js';
import type { Test, Tree, TreeLeaf } from '../../tree/tree.js';
import { focusRow } from '../hooks.js';
import { hueOf, tone, withoutDust } from '../words.js';

/** More leaves than this do not fit side by side. */
const MOST_ABREAST = 4;
/** A class may be named "ask", so a leaf that defers has no name, and a shape of its own. */
const DEFERRED = 'left to the oracle';
const VERBS = { '<=': '≤', '=': 'is', in: 'is one of', contains: 'contains' };

interface Props {
  task: Task;
  standing: Standing;
  tree: Tree;
  isOpen: boolean;
  /** Absent once there is no row to sway. */
  onToggle?(): void;
}

export function TreeView({ task, standing, tree, isOpen, onToggle }: Props) {
  const { stopped, labels, leafRows, leafChecks } = standing;
  const notes = leafRows?.map(
    (rows, leaf) => `${count(rows, 'row')}${leafChecks ? `\n${describeDrawn(leafChecks[leaf])}` : ''}`,
  );
  const isFinal = stopped !== null || task.isCheck;
  return (
    <section class="card" aria-labelledby="tree">
      <div class="section-head">
        <h2 id="tree">{isFinal ? 'The rule' : 'The rule so far'}</h2>
        {onToggle && (
          <button
            type="button"
            class="link"
            aria-expanded={isOpen}
            onClick={({ detail: clicks }) => {
              if (clicks > 0) focusRow();
              onToggle();
            }}
          >
            {isOpen ? 'Hide the rule' : 'Show the rule'}
          </button>
        )}
      </div>
      {!isOpen ? (
        <p class="hint">It is folded away, so that it does not sway your answers.</p>
      ) : 'prediction' in tree && !isFinal ? (
        <p class="empty">
          {labels === 0
            ? 'It grows from your answers.'
            : standing.promise?.met === false
              ? 'It appears once a rule has passed its test.'
              : `No split yet: ${isAsk(tree) ? `every row is ${DEFERRED}` : `it always answers “${task.ruleNames[tree.prediction]}”`}.`}
        </p>
      ) : (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within reach of the keyboard.
        <section class="tree-box" tabIndex={0} aria-label="The rule's questions">
          <div class={leavesIn(tree) > MOST_ABREAST ? 'tree' : 'tree abreast'}>
            <Node tree={tree} task={task} notes={notes} />
          </div>
        </section>
      )}
    </section>
  );
}

function Node({ tree, task, notes }: { tree: Tree; task: Task; notes: string[] | undefined }) {
  if ('prediction' in tree) {
    const kind = isAsk(tree) ? 'defers skip' : tone(tree.prediction, task.ruleNames);
    return (
      <>
        <span class={`node leaf ${kind}`} style={hueOf(tree.prediction)}>
          <span class="unseen">then </span>
          {isAsk(tree) ? DEFERRED : <bdi>{task.ruleNames[tree.prediction]}</bdi>}
        </span>
        {notes && <small> {notes[0]}</small>}
      </>
    );
  }
  const list = listAt(tree, 0);
  if (list) {
    return (
      <>
        <span class="node">The first that holds</span>
        <ul>
          {list.map(({ condition, tree: rest, leaf }) => (
            <li key={leaf}>
              <span class="edge">{condition ? (condition.is === 'yes' ? 'if' : 'unless') : 'otherwise'} </span>
              {condition && <Question test={condition} />} <Node tree={rest} task={task} notes={notes?.slice(leaf)} />
            </li>
          ))}
        </ul>
      </>
    );
  }
  return (
    <>
      <Question test={tree} />
      <ul>
        {(['yes', 'no'] as const).map((side) => (
          <li key={side} style={{ flexGrow: leavesIn(tree[side]) }}>
            <span class="edge">if {side === 'yes' ? 'so' : 'not'} </span>
            <Node tree={tree[side]} task={task} notes={notes?.slice(side === 'yes' ? 0 : leavesIn(tree.yes))} />
          </li>
        ))}
      </ul>
    </>
  );
}

/** A labeller must treat all rows alike, so the page has no word of checks. */
function describeDrawn({ rows, wrong, othersWrong }: LeafChecks): string {
  return rows > 0
    ? `wrong on ${wrong} of ${rows} drawn${othersWrong ? `\nand on ${othersWrong} more` : ''}`
    : 'none drawn yet';
}

function isAsk({ prediction }: TreeLeaf): boolean {
  return typeof prediction !== 'number';
}

function Question({ test: { column, op, value, values, missing } }: { test: Test }) {
  const operands = (values ?? [value]).map((each, i) => (
    <Fragment key={each}>
      {i > 0 && ', '}
      <bdi>{typeof each === 'number' ? withoutDust(each) : op === 'contains' ? `“${each}”` : String(each)}</bdi>
    </Fragment>
  ));
  return (
    <span class="node">
      <bdi>{column}</bdi> <b>{op === 'missing' ? 'is empty' : [`${VERBS[op]}\u00a0`, operands]}</b>
      {op !== 'missing' && missing === 'yes' && ' or empty'}
    </span>
  );
}
