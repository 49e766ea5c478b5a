import type { ReactNode } from 'react';
import classes from './columns.module.css';

/** A wide column and a narrow one, stacked on small screens. */
export const Columns = ({ narrowFirst, children }: { narrowFirst?: boolean; children: ReactNode }) => (
  <div className={classes.columns} data-narrow-first={narrowFirst}>
    {children}
  </div>
);
