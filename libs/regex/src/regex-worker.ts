import { RE2JS } from 're2js';
import { serveJob } from '@greenroom/time-limit';
import { searchWith } from './match.ts';

serveJob(
  async ([pattern, texts]: [string, string[]]) =>
    () =>
      searchWith(RE2JS, pattern, texts),
);
