/**
 * All that differs between the versions of reading, each with the version that brought it. A stored run and a model
 * read tables in their own version, so a change to any cell, guessed kind or role, or a new refusal, needs an entry.
 */
const SINCE = {
  /** Each cell of a merged range has the range's value, and not only the first. */
  mergedCells: 2,
  /** A sheet's dates heed `date1904="true"`, are rounded instead of cut, and are in UTC instead of the local zone. */
  exactSheetDates: 2,
  /** A time of day in a workbook, Parquet or Arrow is one, and not a date in 1899 or a count of microseconds. */
  storedTimes: 2,
  /** A column that Parquet or Arrow stores as text is not guessed to hold numbers. */
  storedText: 2,
  /** The keys of an object in a cell are columns. */
  nestedColumns: 2,
  /** A JSON document's list of rows may be inside further objects. */
  nestedRows: 2,
  /** Text may be guessed to hold times, bands, or numbers with a unit. */
  orderedText: 2,
  /** A column that numbers the rows is an id. */
  counters: 2,
  /** Runs of spaces may separate the cells. */
  spaces: 2,
  /** Stray quotes, a second header, text in another format, a nearly empty table and a wiped-out class are refused. */
  furtherDoubts: 2,
};

export const FIRST_READING = 1;
export const LATEST_READING = 2;

export interface ReadingOptions {
  /**
   * Read the table as an earlier asktree did: 1 is the first release. Default: the latest, or the version that a
   * project's run or a model was made with.
   */
  readingVersion?: number;
}

export function reads(change: keyof typeof SINCE, { readingVersion = LATEST_READING }: ReadingOptions): boolean {
  return readingVersion >= SINCE[change];
}
