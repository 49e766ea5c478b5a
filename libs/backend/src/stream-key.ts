import type { Stream } from '@greenroom/contracts';

export const streamKey = ({ tenant, stream }: Stream): string => `${tenant}/${stream}`;
