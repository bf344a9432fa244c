import { InputError } from '../base/errors.js';
import { count, quote } from '../base/text.js';

/** In characters. A table that is one object is one record. */
const LONGEST_RECORD = 100_000_000;

const [NEWLINE, SPACE, QUOTE, COMMA, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [
  ...'\n ",\\[]{}',
].map((character) => character.charCodeAt(0));

/** Cuts JSON into its records, in or outside a list, so that `JSON.parse` can read a file of any size. */
export class JsonSplitter {
  /** Whether the records stand in a list. */
  isList = false;
  private isListOpen = false;
  private line = 1;
  private depth = 0;
  private isInString = false;
  private isEscaped = false;
  /** The part of the open record that came in earlier pieces. */
  private open = '';
  private openLine = 0;

  constructor(private readonly onRecord: (json: string, line: number) => void) {}

  write(piece: string): void {
    let start = 0;
    for (let at = 0; at < piece.length; at++) {
      const code = piece.charCodeAt(at);
      if (code === NEWLINE) {
        if (this.isInString) throw new InputError(`Line ${this.line} is not valid JSON: it ends inside a string.`);
        this.line++;
      } else if (this.isInString) {
        this.isInString = this.isEscaped || code !== QUOTE;
        this.isEscaped = !this.isEscaped && code === BACKSLASH;
      } else if (this.depth === 0) {
        if (code > SPACE && code !== COMMA) this.readBetweenRecords(piece, at);
        start = at;
      } else if (code === QUOTE) this.isInString = true;
      else if (code === OPEN_OBJECT || code === OPEN_LIST) this.depth++;
      else if ((code === CLOSE_OBJECT || code === CLOSE_LIST) && --this.depth === 0) {
        this.onRecord(this.open + piece.slice(start, at + 1), this.openLine);
        this.open = '';
      }
    }
    if (this.depth > 0) this.open += piece.slice(start);
    if (this.open.length > LONGEST_RECORD) {
      throw new InputError(
        `The record that starts on line ${this.openLine} has more than ${count(LONGEST_RECORD, 'character')}, which is the limit. ` +
          'A list of objects, or JSON Lines, may be longer.',
      );
    }
  }

  end(): void {
    if (this.depth > 0) throw new InputError(`The JSON record that starts on line ${this.openLine} is not closed.`);
    if (this.isListOpen) throw new InputError(`The JSON list is not closed: the text stops on line ${this.line}.`);
  }

  private readBetweenRecords(piece: string, at: number): void {
    const code = piece.charCodeAt(at);
    if (code === OPEN_OBJECT) {
      this.depth = 1;
      this.openLine = this.line;
    } else if (code === (this.isListOpen ? CLOSE_LIST : OPEN_LIST)) {
      this.isList = true;
      this.isListOpen = !this.isListOpen;
    } else {
      const found = quote(piece.slice(at, at + 20).split(/[\r\n]/)[0]);
      throw new InputError(`Each row of JSON must be an object, but line ${this.line} has ${found}.`);
    }
  }
}
