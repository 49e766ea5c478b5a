import type { BodyPiece } from '@greenroom/contracts';

/** The longest body that is kept, in UTF-16 code units. */
export const MAX_BODY_LENGTH = 2 ** 25;

/** An event of an attempt. Its place among them, from 1, is its step number. */
export interface StepEvent {
  data: object;
}

export const textOfStep = (event: StepEvent | undefined): string | undefined =>
  event && 'text' in event.data && typeof event.data.text === 'string' ? event.data.text : undefined;

/** Text as it is written inside a JSON string. */
export const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);

/** Gives each piece that is still plain text, and at least `shortest` long, to `replace`. */
export function replaceText(
  pieces: BodyPiece[],
  shortest: number,
  replace: (text: string) => BodyPiece[],
): BodyPiece[] {
  const replaced: BodyPiece[] = [];
  for (const piece of pieces) {
    if (typeof piece !== 'string' || piece.length < shortest) replaced.push(piece);
    else for (const part of replace(piece)) if (part !== '') replaced.push(part);
  }
  return replaced;
}
