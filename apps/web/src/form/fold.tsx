import { Text } from '@mantine/core';
import { IconChevronRight } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import classes from './fold.module.css';

interface FoldProps {
  label: string;
  /** Said beside the label, so that what is folded away is no surprise. */
  summary?: ReactNode;
  startsOpen?: boolean;
  /** A mistake inside holds it open. */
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
