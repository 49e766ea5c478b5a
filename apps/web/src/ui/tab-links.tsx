import type { ReactNode } from 'react';
import classes from './tab-links.module.css';

/** Links that look like tabs. The router marks the current one. */
export const TabLinks = ({ label, children }: { label: string; children: ReactNode }) => (
  <nav aria-label={label} className={classes.tabs}>
    {children}
  </nav>
);
