import { mapTexts } from '@greenroom/json';
import { secretValuesOf, type Credentials } from '@greenroom/secrets';
import { disguisable, disguisedIn, type Secret, type Span } from './disguised-secrets.ts';

/** Shorter keys are placeholders such as `none`. Redacting those would remove ordinary words. */
const SHORTEST_SECRET = 8;
const ORDINARY = /^(anything|whatever|placeholder|required|production|development|application\/json)$/i;
/** Tokens are renewed, and only a recent one is still worth anything. */
const MOST_LEARNT = 16;
const REDACTED = '[redacted]';
/**
 * Stands for a secret on its way to the record, where it becomes `[redacted]`. Its last character is one that Unicode
 * reserves for a program's own use, which tells it from an agent that merely writes "[redacted]".
 */
export const REDACTION_MARK = `${REDACTED}\ufdd0`;

function spellings(secret: string): string[] {
  const inJson = JSON.stringify(secret).slice(1, -1);
  const inMarkdown = secret.replace(/[_*]/g, '\\$&');
  const inAddress = [encodeURIComponent, encodeURI].map((encode) => encode(secret.toWellFormed()));
  return [secret, inJson, inJson.replaceAll('/', '\\/'), inMarkdown, ...inAddress];
}

/** The secret parts of a header's value: `Bearer KEY` and `a=KEY; b=KEY` may be echoed without their frame. */
function partsOf(value: string): string[] {
  const framed = value.matchAll(/(?:^[a-z]+ +(?=\S+$)|(?:^|; *)[\w.-]+=)([^\s;]+)/gi).map(([, part = '']) => part);
  const basic = Buffer.from(/^basic +(\S+)$/i.exec(value)?.[1] ?? '', 'base64').toString();
  // Some services take the key as the user's name, with no password.
  return [value, ...framed, basic.replace(/:$|^[^:]*:(?=.)/, '')];
}

function formsOf(secrets: string[]): Secret[] {
  const real = secrets.flatMap(partsOf).filter((secret) => secret.length >= SHORTEST_SECRET && !ORDINARY.test(secret));
  return [...new Set(real.flatMap(spellings))].map((text) => (real.includes(text) ? disguisable(text) : { text }));
}

/** Removes secrets from whatever a server sends back. */
export class Redactor {
  private readonly given: Secret[];
  private readonly inMessages: Secret[];
  private learnt: Secret[][] = [];

  /** It also removes whatever the `others` do, now or later. `inMessages` are removed only by `text`. */
  constructor(
    secrets: string[],
    private readonly others: Redactor[] = [],
    inMessages: string[] = [],
  ) {
    this.given = formsOf(secrets);
    this.inMessages = formsOf(inMessages)
      .map(({ text }): Secret => ({ text }))
      .concat(...others.map((other) => other.inMessages));
  }

  /** For revealed credentials. */
  static of(credentials: Credentials): Redactor {
    const { inlineValues = {}, privateTexts = [] } = credentials;
    return new Redactor(secretValuesOf(credentials), [], [...Object.values(inlineValues), ...privateTexts]);
  }

  /** Adds a secret that was issued later, such as an OAuth token. */
  learn(secret: string): void {
    this.learnt = [formsOf([secret]), ...this.learnt].slice(0, MOST_LEARNT);
  }

  /** For a message, such as a fault's. Use `json` for what the agent said or did. */
  text(text: string): string {
    return replaced(this.plain(text), this.inMessages, REDACTED);
  }

  /**
   * For what the agent said or did: puts a `REDACTION_MARK` in place of each secret in the texts and keys of a JSON
   * value. The simulator records a gap where it finds one.
   */
  json<T>(value: T): T {
    const secrets = this.secrets();
    return secrets.length ? mapTexts(value, (text) => replaced(text, secrets, REDACTION_MARK)) : value;
  }

  /** A JSON value as it may be stored, with neither secrets nor marks. It is the same object if it had none. */
  plain<T>(value: T): T {
    const secrets = [...this.secrets(), { text: REDACTION_MARK }];
    return mapTexts(value, (text) => replaced(text, secrets, REDACTED));
  }

  /** Marks the secrets in consecutive pieces of one text, wherever it was cut. `before` came earlier, and stays. */
  pieces(pieces: string[], before = ''): string[] {
    const whole = before + pieces.join('');
    const secrets = this.secrets();
    const spans = [...secrets.flatMap(({ text }) => exactlyIn(whole, text)), ...disguisedIn(whole, secrets)];
    return withMarks(pieces, spans, REDACTION_MARK, before.length);
  }

  /** The longest first, since one may hold another. */
  private secrets(): Secret[] {
    const others = this.others.map((other) => other.secrets());
    return this.given.concat(...this.learnt, ...others).sort((a, b) => b.text.length - a.text.length);
  }
}

function exactlyIn(text: string, secret: string): Span[] {
  const spans: Span[] = [];
  for (let at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + secret.length))
    spans.push([at, at + secret.length]);
  return spans;
}

/** Puts a mark in place of whatever the spans cover of each piece. The first piece starts at `at`. */
function withMarks(pieces: string[], spans: Span[], mark: string, at = 0): string[] {
  if (!spans.length) return pieces;
  const isSecret = new Uint8Array(pieces.reduce((length, piece) => length + piece.length, at));
  for (const span of spans) isSecret.fill(1, ...span);
  return pieces.map((piece) => {
    let kept = '';
    for (let index = 0; index < piece.length; index++, at++) {
      if (!isSecret[at]) kept += piece[index];
      else if (!index || !isSecret[at - 1]) kept += mark;
    }
    return kept;
  });
}

function replaced(text: string, secrets: Secret[], mark: string): string {
  if (text.length < SHORTEST_SECRET) return text;
  const rest = secrets.reduce((left, secret) => left.replaceAll(secret.text, mark), text);
  const spans = secrets.some(({ letters }) => letters) ? disguisedIn(rest, secrets) : [];
  return spans.length ? withMarks([rest], spans, mark)[0]! : rest;
}
