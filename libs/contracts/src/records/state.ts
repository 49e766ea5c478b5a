import type { Change, Json, StatePath } from '@greenroom/json';
import { Anything } from '@greenroom/validation';

/** One field of a world's state that was added, replaced or removed. */
export class StateChange implements Change {
  @Anything({ list: true, about: 'The keys and indexes that lead to the field.' }, [
    { type: 'string' },
    { type: 'integer' },
  ])
  path!: StatePath;

  @Anything({ optional: true, about: 'Absent when the field was added. In a list, the later items then move up.' })
  before?: Json;

  @Anything({ optional: true, about: 'Absent when the field was removed. In a list, the later items then move down.' })
  after?: Json;
}
