"""The options of each function. `npm run python:options` writes this file from the command's tables of options."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Literal, TypedDict


class TableOptions(TypedDict, total=False):
    """How a table is read."""

    types: Mapping[str, Literal["number", "date", "boolean", "category", "time", "band"]]
    """read a column as number, date, time, band, boolean or category."""
    missing: Sequence[str]
    """another spelling of a missing value."""
    missing_in: Mapping[str, Sequence[str]]
    """the same for one column."""
    decimal: Literal["point", "comma"]
    """point or comma (default: taken from the cells)."""
    date_order: Literal["dmy", "mdy"]
    """dmy or mdy (default: taken from the cells)."""
    header_line: int
    """the line with the names of the columns, or 0 for none."""
    skip_lines: str
    """lines to leave out, such as 2,40-42."""
    totals: Literal["skip", "keep"]
    """skip or keep rows that look like totals."""
    repeated_headers: Literal["skip", "keep"]
    """skip or keep rows that repeat the header."""
    short_rows: Literal["skip", "pad"]
    """skip or pad rows with too few cells."""
    number_duplicates: bool
    """call the second column named a "a 2"."""
    delimiter: str
    """what separates the cells (default: taken from the first rows)."""
    quotes: Literal["literal", "enclosing", "single"]
    """literal if quotes are part of the text, enclosing if they stand around cells, or single if ' does."""
    encoding: str
    """of a text that is not Unicode or Windows-1252."""
    sheet: str
    """the sheet of an xlsx file, by name or number (default: the first)."""


class LearnOptions(TableOptions, total=False):
    """The options of `learn`."""

    label_column: str
    """a rehearsal: hide this column and read it one answer at a time."""
    oracle_url: str
    """POST {"id","row"} here; headers come from ASKTREE_ORACLE_HEADERS."""
    oracle_llm: str
    """put `question` to a server with OpenAI's chat API; the key comes from ASKTREE_LLM_KEY, or for OpenAI from
    OPENAI_API_KEY."""
    model: str
    """the model to ask."""
    llm_parameters: Mapping[str, object]
    """further fields of each request, such as {"reasoning_effort": "low"}."""
    concurrency: int
    """the most questions at a time (default: 1 for a function, and otherwise 4)."""
    timeout: float
    """seconds for one answer (default: none for a coroutine, and 120 for a server)."""
    retries: int
    """further tries of a call that failed (default: 0 for a Python oracle, and otherwise 4)."""
    project: str | PathLike[str]
    """save each answer in this folder, and go on from those that it holds."""
    new_run: bool
    """take settings from the command line alone, and not from the project."""
    same_question: bool
    """the question, the model or a name has changed, and the stored answers still count."""
    table_changed: bool
    """accept a table other than the project's, and keep the answers whose rows it has."""
    retry_failed: bool
    """let the rows that the oracle failed on be asked about again."""
    by: str
    """who answers, for the log."""
    question: str
    """what a person or a model is asked about each row."""
    label_names: Sequence[str | int]
    """the classes, up to 32; of two, the one for no comes first, as in ham,spam."""
    hide: Sequence[str]
    """columns that the oracle does not see."""
    known: object
    """labels that you have: a Series, a dict by row, a frame of id and label, or a path."""
    known_column: str
    """a column of the table, blank where unknown."""
    positive: str | int
    """the value of a label column that means 1, or the class to set against the rest."""
    multiclass: bool
    """take each value of the label column as a class."""
    guide: Sequence[str]
    """a score, a cheaper model's answer or a vector, for the guide alone."""
    embed: Sequence[str]
    """let the guide see this text's embedding."""
    embed_model: str
    """the embedding model (default: Xenova/all-MiniLM-L6-v2)."""
    teach: object
    """labelled rows of another table, for the guide alone: a frame or a path."""
    depth: int
    """the most splits on a path, from 1 to 4 (default: 2)."""
    features: Sequence[str]
    """split on these columns only."""
    ignore: Sequence[str]
    """never split on these columns."""
    text: Sequence[str]
    """split on this column's words, length, digits and capitals."""
    vocabulary: int
    """how many words of each `text` column to split on (default: 5000)."""
    category_sets: bool
    """allow splits such as colour in {red, blue}."""
    bins: int
    """cut only between this many quantile bins (default: any threshold)."""
    distinct_features: bool
    """no column twice on a path."""
    min_leaf: int
    """the fewest rows of the whole table in a leaf."""
    leaf_penalty: float
    """judge trees by their error rate plus this for each leaf, such as 0.0025."""
    weight_column: str
    """how many times each row counts."""
    false_positive_cost: float
    """of predicting 1 for a 0 (default: 1)."""
    false_negative_cost: float
    """of predicting 0 for a 1 (default: 1)."""
    epsilon: float
    """prove at most 1 + e times the best tree's mistakes (default: 0.1)."""
    delta: float
    """the chance that any statement is false (default: 0.05)."""
    tolerance: float
    """also accept an error rate (with costs: a cost per row) this near the best."""
    budget: int | Literal["none"]
    """never ask about more rows than this; none lifts a project's cap."""
    seed: int
    """repeat a run (default: random)."""
    known_random: bool
    """the known labels are a uniform random sample of this table, so they count as evidence."""
    lookahead: int
    """rows planned ahead; raise it with `concurrency` (default: 8)."""
    method: Literal["default", "algorithm1", "algorithm2"]
    """default, or the paper's algorithm1 (thresholds) or algorithm2 (any class)."""
    constants: Literal["proof", "hoeffding"] | Sequence[float]
    """for the paper's methods: hoeffding (the default), proof, or c1,b1,c2,b2."""
    halving: Literal["region", "radius"]
    """what algorithm2 must halve: region (the default) or radius."""
    min_precision: float
    """prove this precision, with as much recall as possible."""
    min_recall: float
    """prove this recall, with as much precision as possible."""
    max_error: float
    """with `defer`: prove this error rate, with as few oracle calls as possible."""
    defer: bool
    """let leaves say ask, and leave their rows to the oracle."""
    class_: Literal["trees", "thresholds", "intervals", "line-trees"]
    """trees (the default), thresholds, intervals or line-trees."""
    leaves: int
    """grow a rule of up to n leaves (at most 64), at any depth; it is measured, but not certified."""
    check_share: float
    """the share of questions that measure the rule; 0 for none (default: as pays best)."""
    embed_url: str
    """embed on a server with OpenAI's API; the key comes from ASKTREE_EMBED_KEY, or for OpenAI from OPENAI_API_KEY."""
    table: str
    """a table or view, such as shop.sales."""
    query: str
    """a SELECT that gives the same rows each time."""
    id_column: str
    """a column whose values are distinct and never NULL."""
    show_sql: bool
    """print each query and its time."""
    examples: bool
    """put example rows in the model; by default there is no cell that the rule does not test."""
    verbose: bool
    """say everything that is proven, and how the columns were read."""


class FillOptions(TableOptions, total=False):
    """The options of `fill`."""

    label_column: str
    """a rehearsal: hide this column and read it one answer at a time."""
    oracle_url: str
    """POST {"id","row"} here; headers come from ASKTREE_ORACLE_HEADERS."""
    oracle_llm: str
    """put `question` to a server with OpenAI's chat API; the key comes from ASKTREE_LLM_KEY, or for OpenAI from
    OPENAI_API_KEY."""
    model: str
    """the model to ask."""
    llm_parameters: Mapping[str, object]
    """further fields of each request, such as {"reasoning_effort": "low"}."""
    concurrency: int
    """the most questions at a time (default: 1 for a function, and otherwise 4)."""
    timeout: float
    """seconds for one answer (default: none for a coroutine, and 120 for a server)."""
    retries: int
    """further tries of a call that failed (default: 0 for a Python oracle, and otherwise 4)."""
    project: str | PathLike[str]
    """save each answer in this folder, and go on from those that it holds."""
    new_run: bool
    """take settings from the command line alone, and not from the project."""
    same_question: bool
    """the question, the model or a name has changed, and the stored answers still count."""
    table_changed: bool
    """accept a table other than the project's, and keep the answers whose rows it has."""
    retry_failed: bool
    """let the rows that the oracle failed on be asked about again."""
    by: str
    """who answers, for the log."""
    question: str
    """what a person or a model is asked about each row."""
    label_names: Sequence[str | int]
    """the classes, up to 32; of two, the one for no comes first, as in ham,spam."""
    hide: Sequence[str]
    """columns that the oracle does not see."""
    known: object
    """labels that you have: a Series, a dict by row, a frame of id and label, or a path."""
    known_column: str
    """a column of the table, blank where unknown."""
    positive: str | int
    """the value of a label column that means 1, or the class to set against the rest."""
    multiclass: bool
    """take each value of the label column as a class."""
    max_error: float
    """at most this share is wrong, for as few calls as possible."""
    min_precision: float
    """this precision, with as much recall as the budget allows."""
    min_recall: float
    """this recall, with as much precision as the budget allows."""
    weight_column: str
    """how many times each row counts."""
    budget: int | Literal["none"]
    """never ask about more rows than this; none lifts a project's cap."""
    delta: float
    """the chance that any statement is false (default: 0.05)."""
    seed: int
    """repeat a run (default: random)."""
    known_random: bool
    """the known labels are a uniform random sample of this table, so they count as evidence."""
    lookahead: int
    """rows planned ahead (default: 8, or the concurrency)."""
    guide: Sequence[str]
    """a score, a cheaper model's answer or a vector, for the guide alone."""
    embed: Sequence[str]
    """let the guide see this text's embedding."""
    embed_model: str
    """the embedding model (default: Xenova/all-MiniLM-L6-v2)."""
    teach: object
    """labelled rows of another table, for the guide alone: a frame or a path."""
    features: Sequence[str]
    """use these columns only."""
    ignore: Sequence[str]
    """never use these columns."""
    text: Sequence[str]
    """use this column's words (repeatable; default: all free text)."""
    embed_url: str
    """embed on a server with OpenAI's API; the key comes from ASKTREE_EMBED_KEY, or for OpenAI from OPENAI_API_KEY."""
    table: str
    """a table or view, such as shop.sales."""
    query: str
    """a SELECT that gives the same rows each time."""
    id_column: str
    """a column whose values are distinct and never NULL."""
    show_sql: bool
    """print each query and its time."""
    verbose: bool
    """say everything that is proven, and how the columns were read."""


class EstimateOptions(TableOptions, total=False):
    """The options of `estimate`."""

    label_column: str
    """a rehearsal: hide this column and read it one answer at a time."""
    oracle_url: str
    """POST {"id","row"} here; headers come from ASKTREE_ORACLE_HEADERS."""
    oracle_llm: str
    """put `question` to a server with OpenAI's chat API; the key comes from ASKTREE_LLM_KEY, or for OpenAI from
    OPENAI_API_KEY."""
    model: str
    """the model to ask."""
    llm_parameters: Mapping[str, object]
    """further fields of each request, such as {"reasoning_effort": "low"}."""
    concurrency: int
    """the most questions at a time (default: 1 for a function, and otherwise 4)."""
    timeout: float
    """seconds for one answer (default: none for a coroutine, and 120 for a server)."""
    retries: int
    """further tries of a call that failed (default: 0 for a Python oracle, and otherwise 4)."""
    project: str | PathLike[str]
    """save each answer in this folder, and go on from those that it holds."""
    new_run: bool
    """take settings from the command line alone, and not from the project."""
    same_question: bool
    """the question, the model or a name has changed, and the stored answers still count."""
    table_changed: bool
    """accept a table other than the project's, and keep the answers whose rows it has."""
    retry_failed: bool
    """let the rows that the oracle failed on be asked about again."""
    by: str
    """who answers, for the log."""
    question: str
    """what a person or a model is asked about each row."""
    label_names: Sequence[str | int]
    """the classes, up to 32; of two, the one for no comes first, as in ham,spam."""
    hide: Sequence[str]
    """columns that the oracle does not see."""
    known: object
    """labels that you have: a Series, a dict by row, a frame of id and label, or a path."""
    known_column: str
    """a column of the table, blank where unknown."""
    positive: str | int
    """the value of a label column that means 1, or the class to set against the rest."""
    multiclass: bool
    """take each value of the label column as a class."""
    group: str
    """also give the shares for each value of this column."""
    errors_of: str
    """count the rows on which the oracle's answer differs from this column."""
    weight_column: str
    """how many times each row counts."""
    within: float
    """stop once every share is known to ± this (default: 0.05, without a budget)."""
    budget: int | Literal["none"]
    """never ask about more rows than this; none lifts a project's cap."""
    delta: float
    """the chance that any statement is false (default: 0.05)."""
    seed: int
    """repeat a run (default: random)."""
    known_random: bool
    """the known labels are a uniform random sample of this table, so they count as evidence."""
    lookahead: int
    """rows planned ahead (default: 8, or the concurrency)."""
    guide: Sequence[str]
    """a score, a cheaper model's answer or a vector, for the guide alone."""
    embed: Sequence[str]
    """let the guide see this text's embedding."""
    embed_model: str
    """the embedding model (default: Xenova/all-MiniLM-L6-v2)."""
    teach: object
    """labelled rows of another table, for the guide alone: a frame or a path."""
    features: Sequence[str]
    """use these columns only."""
    ignore: Sequence[str]
    """never use these columns."""
    text: Sequence[str]
    """use this column's words (repeatable; default: all free text)."""
    embed_url: str
    """embed on a server with OpenAI's API; the key comes from ASKTREE_EMBED_KEY, or for OpenAI from OPENAI_API_KEY."""
    table: str
    """a table or view, such as shop.sales."""
    query: str
    """a SELECT that gives the same rows each time."""
    id_column: str
    """a column whose values are distinct and never NULL."""
    show_sql: bool
    """print each query and its time."""
    verbose: bool
    """say everything that is proven, and how the columns were read."""


class AuditOptions(FillOptions, total=False):
    """The options of `audit`."""

    rule_column: str
    """a column of the table that holds the rule's predictions."""
    rule_positive: str | int
    """the value of that column that means 1."""
    depth: int
    """the most splits on a path, from 1 to 4 (default: 2)."""
    vocabulary: int
    """how many words of each `text` column to split on (default: 5000)."""
    category_sets: bool
    """allow splits such as colour in {red, blue}."""
    bins: int
    """cut only between this many quantile bins (default: any threshold)."""
    distinct_features: bool
    """no column twice on a path."""
    min_leaf: int
    """the fewest rows of the whole table in a leaf."""
    leaf_penalty: float
    """judge trees by their error rate plus this for each leaf, such as 0.0025."""
    false_positive_cost: float
    """of predicting 1 for a 0 (default: 1)."""
    false_negative_cost: float
    """of predicting 0 for a 1 (default: 1)."""
    epsilon: float
    """prove at most 1 + e times the best tree's mistakes (default: 0.1)."""
    tolerance: float
    """also accept an error rate (with costs: a cost per row) this near the best."""
    method: Literal["default", "algorithm1", "algorithm2"]
    """default, or the paper's algorithm1 (thresholds) or algorithm2 (any class)."""
    constants: Literal["proof", "hoeffding"] | Sequence[float]
    """for the paper's methods: hoeffding (the default), proof, or c1,b1,c2,b2."""
    halving: Literal["region", "radius"]
    """what algorithm2 must halve: region (the default) or radius."""
    defer: bool
    """let leaves say ask, and leave their rows to the oracle."""
    class_: Literal["trees", "thresholds", "intervals", "line-trees"]
    """trees (the default), thresholds, intervals or line-trees."""
    leaves: int
    """grow a rule of up to n leaves (at most 64), at any depth; it is measured, but not certified."""
    check_share: float
    """the share of questions that measure the rule; 0 for none (default: as pays best)."""
    examples: bool
    """put example rows in the model; by default there is no cell that the rule does not test."""


class CheckOptions(TableOptions, total=False):
    """The options of `check`."""

    label_column: str
    """a rehearsal: hide this column and read it one answer at a time."""
    oracle_url: str
    """POST {"id","row"} here; headers come from ASKTREE_ORACLE_HEADERS."""
    oracle_llm: str
    """put `question` to a server with OpenAI's chat API; the key comes from ASKTREE_LLM_KEY, or for OpenAI from
    OPENAI_API_KEY."""
    model: str
    """the model to ask."""
    llm_parameters: Mapping[str, object]
    """further fields of each request, such as {"reasoning_effort": "low"}."""
    project: str | PathLike[str]
    """save each answer in this folder, and go on from those that it holds."""
    new_run: bool
    """take settings from the command line alone, and not from the project."""
    same_question: bool
    """the question, the model or a name has changed, and the stored answers still count."""
    table_changed: bool
    """accept a table other than the project's, and keep the answers whose rows it has."""
    retry_failed: bool
    """let the rows that the oracle failed on be asked about again."""
    by: str
    """who answers, for the log."""
    question: str
    """what a person or a model is asked about each row."""
    label_names: Sequence[str | int]
    """the classes, up to 32; of two, the one for no comes first, as in ham,spam."""
    hide: Sequence[str]
    """columns that the oracle does not see."""
    known: object
    """labels that you have: a Series, a dict by row, a frame of id and label, or a path."""
    known_column: str
    """a column of the table, blank where unknown."""
    positive: str | int
    """the value of a label column that means 1, or the class to set against the rest."""
    within: float
    """stop once the error rate is known to ± this (default: 0.05, without a budget or a promise)."""
    budget: int | Literal["none"]
    """never ask about more rows than this; none lifts a project's cap."""
    delta: float
    """the chance that any statement is false (default: 0.05)."""
    seed: int
    """repeat a run (default: random)."""
    known_random: bool
    """the known labels are a uniform random sample of this table, so they count as evidence."""
    weight_column: str
    """how many times each row counts."""
    false_positive_cost: float
    """of predicting 1 for a 0 (default: 1)."""
    false_negative_cost: float
    """of predicting 0 for a 1 (default: 1)."""
    guide: Sequence[str]
    """a score, a cheaper model's answer or a vector, for the guide alone."""
    embed: Sequence[str]
    """let the guide see this text's embedding."""
    embed_model: str
    """the embedding model (default: Xenova/all-MiniLM-L6-v2)."""
    teach: object
    """labelled rows of another table, for the guide alone: a frame or a path."""
    embed_url: str
    """embed on a server with OpenAI's API; the key comes from ASKTREE_EMBED_KEY, or for OpenAI from OPENAI_API_KEY."""
    concurrency: int
    """the most questions at a time (default: 1 for a function, and otherwise 4)."""
    timeout: float
    """seconds for one answer (default: none for a coroutine, and 120 for a server)."""
    retries: int
    """further tries of a call that failed (default: 0 for a Python oracle, and otherwise 4)."""
    table: str
    """a table or view, such as shop.sales."""
    query: str
    """a SELECT that gives the same rows each time."""
    id_column: str
    """a column whose values are distinct and never NULL."""
    show_sql: bool
    """print each query and its time."""
    examples: bool
    """put example rows in the page's report; by default there is no cell that the rule does not test."""
    verbose: bool
    """say everything that is proven, and how the columns were read."""


class FitOptions(TableOptions, total=False):
    """The options of `fit`."""

    depth: int
    """the most splits on a path, from 1 to 4 (default: 2)."""
    features: Sequence[str]
    """split on these columns only."""
    ignore: Sequence[str]
    """never split on these columns."""
    text: Sequence[str]
    """split on this column's words, length, digits and capitals."""
    vocabulary: int
    """how many words of each `text` column to split on (default: 5000)."""
    category_sets: bool
    """allow splits such as colour in {red, blue}."""
    bins: int
    """cut only between this many quantile bins (default: any threshold)."""
    distinct_features: bool
    """no column twice on a path."""
    min_leaf: int
    """the fewest rows of the whole table in a leaf."""
    leaf_penalty: float
    """judge trees by their error rate plus this for each leaf, such as 0.0025."""
    weight_column: str
    """how many times each row counts."""
    false_positive_cost: float
    """of predicting 1 for a 0 (default: 1)."""
    false_negative_cost: float
    """of predicting 0 for a 1 (default: 1)."""
    multiclass: bool
    """take each value of the label column as a class."""
    label_names: Sequence[str | int]
    """the classes, up to 32; of two, the one for no comes first."""
    positive: str | int
    """the label that means 1."""
    delta: float
    """the chance that the bound on future rows is false (default: 0.05)."""
    time_limit: float
    """then return the best tree so far (default: none)."""
    threads: int
    """the most threads for a long search (default: one for each core)."""
    verbose: bool
    """say everything that is proven, and how the columns were read."""


class PredictOptions(TableOptions, total=False):
    """The options of `predict`."""

    label_column: str
    """a rehearsal: hide this column and read it one answer at a time."""
    oracle_url: str
    """POST {"id","row"} here; headers come from ASKTREE_ORACLE_HEADERS."""
    oracle_llm: str
    """put `question` to a server with OpenAI's chat API; the key comes from ASKTREE_LLM_KEY, or for OpenAI from
    OPENAI_API_KEY."""
    model: str
    """the model to ask."""
    llm_parameters: Mapping[str, object]
    """further fields of each request, such as {"reasoning_effort": "low"}."""
    concurrency: int
    """the most questions at a time (default: 1 for a function, and otherwise 4)."""
    timeout: float
    """seconds for one answer (default: none for a coroutine, and 120 for a server)."""
    retries: int
    """further tries of a call that failed (default: 0 for a Python oracle, and otherwise 4)."""
    project: str | PathLike[str]
    """save each answer in this folder, and go on from those that it holds."""
    budget: int | Literal["none"]
    """ask about at most this many more rows; none lifts the project's cap."""
    retry_skips: bool
    """ask again about the rows that were skipped, or that the oracle failed on."""
    known: object
    """labels that you have: a Series, a dict by row, a frame of id and label, or a path."""
    positive: str | int
    """the value of a label column that means 1."""
    by: str
    """who answers, for the log."""
    question: str
    """what a person or a model is asked about each row (default: the model's)."""
    hide: Sequence[str]
    """columns that the oracle does not see."""
    new_run: bool
    """take settings from the command line alone, and not from the project."""
    same_question: bool
    """the question, the model or a name has changed, and the stored answers still count."""
    table: str
    """a table or view, such as shop.sales."""
    query: str
    """a SELECT that gives the same rows each time."""
    id_column: str
    """a column whose values are distinct and never NULL."""
    show_sql: bool
    """print each query and its time."""
    verbose: bool
    """say everything that is proven, and how the columns were read."""


class VerifyOptions(TableOptions, total=False):
    """The options of `verify`."""

    table: str
    """a table or view, such as shop.sales."""
    query: str
    """a SELECT that gives the same rows each time."""
    id_column: str
    """a column whose values are distinct and never NULL."""
    show_sql: bool
    """print each query and its time."""
    verbose: bool
    """say everything that is proven, and how the columns were read."""


@dataclass(kw_only=True, eq=False, repr=False)
class TreeParameters:
    """The parameters of `OptimalTreeClassifier`."""

    depth: int = 2
    """the most splits on a path, from 1 to 4 (default: 2)."""
    features: Sequence[str] | None = None
    """split on these columns only."""
    ignore: Sequence[str] | None = None
    """never split on these columns."""
    text: Sequence[str] | None = None
    """split on this column's words, length, digits and capitals."""
    vocabulary: int | None = None
    """how many words of each `text` column to split on (default: 5000)."""
    category_sets: bool | None = None
    """allow splits such as colour in {red, blue}."""
    bins: int | None = None
    """cut only between this many quantile bins (default: any threshold)."""
    distinct_features: bool = False
    """no column twice on a path."""
    min_leaf: int | None = None
    """the fewest rows of the whole table in a leaf."""
    leaf_penalty: float | None = None
    """judge trees by their error rate plus this for each leaf, such as 0.0025."""
    false_positive_cost: float = 1
    """of predicting 1 for a 0 (default: 1)."""
    false_negative_cost: float = 1
    """of predicting 0 for a 1 (default: 1)."""
    delta: float = 0.05
    """the chance that the bound on future rows is false (default: 0.05)."""
    time_limit: float | None = None
    """then return the best tree so far (default: none)."""
    threads: int | None = None
    """the most threads for a long search (default: one for each core)."""


FLAGS = {
    "label_column": ("--label-column", "value"),
    "oracle_url": ("--oracle-url", "value"),
    "oracle_llm": ("--oracle-llm", "value"),
    "model": ("--model", "value"),
    "llm_parameters": ("--llm-parameters", "json"),
    "concurrency": ("--concurrency", "value"),
    "timeout": ("--timeout", "value"),
    "retries": ("--retries", "value"),
    "project": ("--project", "value"),
    "new_run": ("--new-run", "switch"),
    "same_question": ("--same-question", "switch"),
    "table_changed": ("--table-changed", "switch"),
    "retry_failed": ("--retry-failed", "switch"),
    "by": ("--by", "value"),
    "question": ("--question", "value"),
    "label_names": ("--label-names", "list"),
    "hide": ("--hide", "list"),
    "known": ("--known", "value"),
    "known_column": ("--known-column", "value"),
    "positive": ("--positive", "value"),
    "multiclass": ("--multiclass", "switch"),
    "guide": ("--guide", "repeated"),
    "embed": ("--embed", "repeated"),
    "embed_model": ("--embed-model", "value"),
    "teach": ("--teach", "value"),
    "depth": ("--depth", "value"),
    "features": ("--features", "list"),
    "ignore": ("--ignore", "list"),
    "text": ("--text", "repeated"),
    "vocabulary": ("--vocabulary", "value"),
    "category_sets": ("--category-sets", "switch"),
    "bins": ("--bins", "value"),
    "distinct_features": ("--distinct-features", "switch"),
    "min_leaf": ("--min-leaf", "value"),
    "leaf_penalty": ("--leaf-penalty", "value"),
    "weight_column": ("--weight-column", "value"),
    "false_positive_cost": ("--false-positive-cost", "value"),
    "false_negative_cost": ("--false-negative-cost", "value"),
    "epsilon": ("--epsilon", "value"),
    "delta": ("--delta", "value"),
    "tolerance": ("--tolerance", "value"),
    "budget": ("--budget", "value"),
    "seed": ("--seed", "value"),
    "known_random": ("--known-random", "switch"),
    "lookahead": ("--lookahead", "value"),
    "method": ("--method", "value"),
    "constants": ("--constants", "list"),
    "halving": ("--halving", "value"),
    "min_precision": ("--min-precision", "value"),
    "min_recall": ("--min-recall", "value"),
    "max_error": ("--max-error", "value"),
    "defer": ("--defer", "switch"),
    "class_": ("--class", "value"),
    "leaves": ("--leaves", "value"),
    "check_share": ("--check-share", "value"),
    "embed_url": ("--embed-url", "value"),
    "types": ("--type", "pairs"),
    "missing": ("--missing", "repeated"),
    "missing_in": ("--missing-in", "pairs"),
    "decimal": ("--decimal", "value"),
    "date_order": ("--date-order", "value"),
    "header_line": ("--header-line", "value"),
    "skip_lines": ("--skip-lines", "value"),
    "totals": ("--totals", "value"),
    "repeated_headers": ("--repeated-headers", "value"),
    "short_rows": ("--short-rows", "value"),
    "number_duplicates": ("--number-duplicates", "switch"),
    "delimiter": ("--delimiter", "value"),
    "quotes": ("--quotes", "value"),
    "encoding": ("--encoding", "value"),
    "sheet": ("--sheet", "value"),
    "table": ("--table", "value"),
    "query": ("--query", "value"),
    "id_column": ("--id-column", "value"),
    "show_sql": ("--show-sql", "switch"),
    "examples": ("--examples", "switch"),
    "verbose": ("--verbose", "switch"),
    "group": ("--group", "value"),
    "errors_of": ("--errors-of", "value"),
    "within": ("--within", "value"),
    "rule_column": ("--rule-column", "value"),
    "rule_positive": ("--rule-positive", "value"),
    "time_limit": ("--time-limit", "value"),
    "threads": ("--threads", "value"),
    "retry_skips": ("--retry-skips", "switch"),
}
"""Each option's flag, and the form in which its value is written."""
