// A day is written YYYY-MM-DD, and is counted in UTC.

const RELATIVE_DAY = /^today\s*(?:([+-])\s*(\d{1,5})\s*(d|w|mo|y))?$/;

export const dayAt = (time: string | Date): string => new Date(time).toISOString().slice(0, 10);

export const today = (): string => dayAt(new Date());

export const isDay = (text: string): boolean =>
  /^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text)) && dayAt(text) === text;

/** The day that `today`, `today-31d` or `today+1mo` stands for. Nothing, if it is none of those or out of range. */
export function relativeDay(expression: string, day: string): string | undefined {
  const match = RELATIVE_DAY.exec(expression);
  if (!match) return undefined;
  const [, sign = '+', digits = '0', unit = 'd'] = match;
  const count = Number(sign + digits);
  const date = new Date(day);
  const dayOfMonth = date.getUTCDate();
  if (unit === 'd' || unit === 'w') date.setUTCDate(dayOfMonth + count * (unit === 'w' ? 7 : 1));
  else {
    date.setUTCMonth(date.getUTCMonth() + count * (unit === 'y' ? 12 : 1));
    // A month after 31 January is the last of February, not a day in March.
    if (date.getUTCDate() !== dayOfMonth) date.setUTCDate(0);
  }
  const found = dayAt(date);
  return isDay(found) ? found : undefined;
}
