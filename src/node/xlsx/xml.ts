import { Parser } from 'saxen';

export type Attributes = Record<string, string | undefined>;

/** Names come without their prefixes, which differ between the programs that write workbooks. */
export interface XmlListener {
  open(name: string, attributes: () => Attributes): void;
  close?(name: string): void;
  text?(text: string): void;
}

const PIECE_BYTES = 1 << 16;

/** Parses a piece at a time, and yields after each. */
export function* parseInPieces(bytes: Uint8Array, listener: XmlListener): Generator<void, void> {
  const local = (name: string): string => name.slice(name.indexOf(':') + 1);
  const parser = new Parser()
    .on('openTag', (name, given, decode) =>
      listener.open(local(name), () => {
        const attributes: Attributes = {};
        for (const [key, value] of Object.entries(given()))
          attributes[key.startsWith('xmlns') ? key : local(key)] = decode(value);
        return attributes;
      }),
    )
    .on('closeTag', (name) => listener.close?.(local(name)))
    .on('text', (text, decode) => listener.text?.(decode(text)))
    .on('cdata', (text) => listener.text?.(text));
  const decoder = new TextDecoder();
  for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
    parser.write(decoder.decode(bytes.subarray(at, at + PIECE_BYTES), { stream: true }));
    yield;
  }
  parser.end();
}

export function parseXml(bytes: Uint8Array | undefined, listener: XmlListener): void {
  if (bytes) for (const _ of parseInPieces(bytes, listener));
}

/** A workbook writes a character that XML lacks as _x000D_. */
export function unescaped(text: string): string {
  return text.includes('_x')
    ? text.replace(/_x([\dA-Fa-f]{4})_/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)))
    : text;
}

/** Joins the runs of a shared or inline string, without its guide to pronunciation. */
export class RichText implements XmlListener {
  private joined = '';
  private isInText = false;
  private isInGuide = false;

  open(name: string): void {
    this.isInText = name === 't';
    this.isInGuide ||= name === 'rPh';
  }

  close(name: string): void {
    this.isInText = false;
    this.isInGuide &&= name !== 'rPh';
  }

  text(text: string): void {
    if (this.isInText && !this.isInGuide) this.joined += text;
  }

  take(): string {
    const text = unescaped(this.joined);
    this.joined = '';
    return text;
  }
}
