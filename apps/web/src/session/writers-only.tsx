import type { ReactNode } from 'react';
import { usePermissions } from './principal.ts';

export const WritersOnly = ({ children }: { children: ReactNode }) => (usePermissions().canWrite ? children : null);
