import { gap } from '../acts.ts';

/** A reader stops here. It is more than a reply may hold, so this only bounds the work before the reply is refused. */
export const MOST_STEPS = 1000;

export const TOO_MANY_STEPS = gap('cut', `A reply held more than ${MOST_STEPS} parts, and the rest was not read.`);
