import { isUtf8 } from 'node:buffer';
import type { OutboundResponse, ResponseHeaders } from './response.ts';

const CHARSET = /;\s*charset\s*=\s*["']?([^\s;,"']+)/i;
const utf8 = new TextDecoder('utf-8', { fatal: true });

/** A byte order mark outranks the declared charset, as in the WHATWG Encoding standard. */
function labelOf(headers: ResponseHeaders, [first, second, third]: Uint8Array): string {
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  if (first === 0xfe && second === 0xff) return 'utf-16be';
  if (first === 0xef && second === 0xbb && third === 0xbf) return 'utf-8';
  const label = CHARSET.exec(String(headers['content-type']))?.[1]?.toLowerCase() ?? 'utf-8';
  return label === 'utf-16' && first === 0 ? 'utf-16be' : label;
}

/** Decodes a body piece by piece as well as it can. `decodeBody` has the last word. */
export function lenientDecoder(headers: ResponseHeaders, start: Uint8Array) {
  try {
    return new TextDecoder(labelOf(headers, start));
  } catch {
    return new TextDecoder();
  }
}

function decodeStrictly(label: string, bytes: Uint8Array, isPartial: boolean): string {
  if (label === 'utf-8' && !isPartial) return utf8.decode(bytes);
  const decoder = new TextDecoder(label, { fatal: true });
  // Servers that declare Latin-1 by default often send UTF-8, and real Latin-1 with accents is not valid UTF-8.
  if (decoder.encoding === 'windows-1252' && isUtf8(bytes)) return utf8.decode(bytes);
  // Nearly any bytes are valid UTF-16, so mislabelled UTF-8 would read as Chinese.
  if (decoder.encoding.startsWith('utf-16') && !bytes.includes(0) && isUtf8(bytes)) throw new TypeError('It is UTF-8.');
  return decoder.decode(bytes, { stream: isPartial });
}

/** A body as text. One that `isPartial` may end in the middle of a character. */
export function decodeBody(
  headers: ResponseHeaders,
  bytes: Uint8Array,
  isPartial: boolean,
): Pick<OutboundResponse, 'text' | 'garbled'> {
  if (!bytes.length) return { text: '' };
  const label = labelOf(headers, bytes);
  try {
    const text = decodeStrictly(label, bytes, isPartial);
    return text.includes('\0') ? { text, garbled: 'It holds NUL characters, as undeclared UTF-16 does.' } : { text };
  } catch (error) {
    // The label is not quoted when it is unknown: it is the server's text, and could hold anything.
    const isUnknown = (error as NodeJS.ErrnoException).code === 'ERR_ENCODING_NOT_SUPPORTED';
    const garbled = isUnknown ? 'Its charset is unknown.' : `Its bytes are not valid ${label}.`;
    return { text: new TextDecoder().decode(bytes), garbled };
  }
}
