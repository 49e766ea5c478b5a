import {
  IconCircleCheckFilled,
  IconCircleDashed,
  IconCircleMinus,
  IconCircleXFilled,
  IconHelpCircleFilled,
  IconLoader2,
} from '@tabler/icons-react';
import type { ComponentProps } from 'react';
import { capitalised, outcomeInWords } from '@greenroom/wording';
import type { Outcome } from '../api/runs.ts';
import classes from './status.module.css';

export type Status = Outcome | 'not_applicable' | 'running' | 'waiting';

// Each status has its own shape, so that colour is never the only sign.
const ICONS = {
  passed: IconCircleCheckFilled,
  failed: IconCircleXFilled,
  unresolved: IconHelpCircleFilled,
  not_applicable: IconCircleMinus,
  running: IconLoader2,
  waiting: IconCircleDashed,
};

export const statusOf = (conversation?: { running?: boolean; outcome?: Outcome }): Status =>
  conversation?.running ? 'running' : (conversation?.outcome ?? 'waiting');

export function StatusIcon({ status, size = 18 }: { status: Status; size?: number }) {
  const Icon = ICONS[status];
  return (
    <span role="img" aria-label={capitalised(outcomeInWords(status))} className={classes.icon} data-status={status}>
      <Icon size={size} color={`var(--${status})`} aria-hidden />
    </span>
  );
}

export function Tag({ tone = 'waiting', ...span }: { tone?: Status } & ComponentProps<'span'>) {
  const style = { color: `var(--${tone})`, background: `var(--${tone}-wash)` };
  return <span {...span} className={classes.tag} style={style} />;
}

export const StatusTag = ({ status }: { status: Status }) => (
  <Tag tone={status}>{capitalised(outcomeInWords(status))}</Tag>
);
