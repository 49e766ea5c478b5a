import type { Moment, StoredEvent } from '@greenroom/contracts';

export const momentOf = ({ type, time, actor }: StoredEvent, at: number): Moment => ({ at, type, time, actor });
