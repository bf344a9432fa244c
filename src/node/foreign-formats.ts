type Formats = [start: RegExp, advice: string][];

/** By their first bytes. */
const BINARY: Formats = [
  [/^\xd0\xcf.\xe0/, 'an old Excel file, or one with a password. Save it as .xlsx without one, or as CSV'],
  [/^SQLite format 3/, 'an SQLite database. Export the table as CSV'],
  [/^ARROW1/, 'an Arrow file. Save it as Parquet, or pass it to the library as an Arrow table'],
  [/^(?:BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd)/, 'compressed with something other than gzip. Unpack it first'],
  [/^\$FL[23]@/, 'an SPSS file. Save it as CSV'],
  [/^<stata_dta>/, 'a Stata file. Save it as CSV'],
  [/^\x93NUMPY/, 'a NumPy file. Save it as CSV or Parquet'],
  [/^\x89HDF/, 'an HDF5 file. Save the table as CSV or Parquet'],
  [/^%PDF-\d/, 'a PDF document. Save the table as CSV'],
];

/** Text that would pass for CSV with one column, or with the wrong ones. */
const TEXTUAL: Formats = [
  [
    /^(?:[ \t]*(?:%.*)?\r?\n)*[ \t]*@relation\s/i,
    "in Weka's ARFF format. Save it as CSV, or add --header-line 0 and --skip-lines with all lines up to @data",
  ],
  [/^(?:[+-]?[\d.]+(?: +(?:qid|\d+):[-+\d.e]+)+ *\r?\n){2}/, 'in the LIBSVM format. Save it as CSV with a header'],
  [/^\s*<(?:\?xml|!doctype|html|table)[\s>]/i, 'XML or HTML. Open it in a spreadsheet, and save it as CSV or xlsx'],
  [/^\s*\|.*\|\s*\n\s*\|(?: *:?-{2,}:? *\|)+\s*\n/, 'a Markdown table. Add --skip-lines with the line of dashes'],
  [/^\s*```/, 'inside a Markdown code fence. Remove the lines with ```'],
  [/^\s*(?:(?:\/\/|#).*\r?\n\s*)+(?:\[\s*)?\{\s*"/, 'JSON below a comment. Remove the comment'],
  [
    /^(?:\+-[-+]*\+|.*\|.*\r?\n-+(?:\+-+)+)\r?\n/,
    "a table as a database's shell draws it. Save it as CSV, as with psql --csv or mysql --batch",
  ],
  [
    /^"[^"\n]*"(?: "[^"\n]*")+\r?\n"1" .*\r?\n"2" /,
    "from R's write.table, with row names that have no header. Use write.csv, or row.names = FALSE",
  ],
];

/** What a file is and what to do about it, if asktree does not read its format. */
export function adviceOnBytes(start: string): string | undefined {
  return BINARY.find(([pattern]) => pattern.test(start))?.[1];
}

export function adviceOnText(start: string): string | undefined {
  return TEXTUAL.find(([pattern]) => pattern.test(start.slice(0, 1 << 16)))?.[1];
}
