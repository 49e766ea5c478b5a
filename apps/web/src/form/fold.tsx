import { Text } from '@mantine/core';
import { IconChevronRight } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import classes from './fold.module.css';

interface FoldProps {
  label: string;
  /** Shown beside the label, to sum up what is inside. */
  summary?: ReactNode;
  startsOpen?: boolean;
  /** Keeps it open, so that the mistake inside can be seen. */
  hasMistake?: boolean;
  children: ReactNode;
}

export function Fold({ label, summary, startsOpen = false, hasMistake = false, children }: FoldProps) {
  const [isOpen, setOpen] = useState(startsOpen);
  if (hasMistake && !isOpen) setOpen(true);
  return (
    <div>
      <FoldToggle isOpen={isOpen} onToggle={() => setOpen(!isOpen)}>
        {label}{' '}
        <Text span c="dimmed" fw={400} ml={4}>
          {summary}
        </Text>
      </FoldToggle>
      {isOpen && <div className={classes.body}>{children}</div>}
    </div>
  );
}

export const FoldToggle = (props: { isOpen: boolean; onToggle: () => void; children: ReactNode }) => (
  <button type="button" className={classes.toggle} aria-expanded={props.isOpen} onClick={props.onToggle}>
    <IconChevronRight size={14} aria-hidden />
    <span>{props.children}</span>
  </button>
);
