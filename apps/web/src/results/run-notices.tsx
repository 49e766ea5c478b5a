import { sandboxNote } from '@greenroom/wording';
import type { Run } from '../api/runs.ts';
import { Notice } from '../ui/notice.tsx';
import { withQuotes } from '../ui/problem-text.ts';

/** What a reader should know about a run, beside its summary and beside each of its conversations. */
export const RunNotices = ({ run }: { run: Run }) =>
  [...run.notices, sandboxNote(run)].map((notice) => notice && <Notice key={notice}>{withQuotes(notice)}</Notice>);
