import { Nested, Text, Whole, type DocumentClass } from '@greenroom/validation';

export const DEFAULT_PAGE_SIZE = 50;

export class PageQuery {
  @Text({ optional: true, about: "The previous page's `next`." })
  cursor?: string;

  @Whole({ optional: true, min: 1, max: 1000, about: `Default: ${DEFAULT_PAGE_SIZE}.` })
  limit?: number;
}

export interface Page<T> {
  items: T[];
  next?: string;
}

/** A base for the class that describes a page: `class RunPage extends PageOf(Run) {}`. */
export function PageOf<T extends object>(item: DocumentClass<T>): DocumentClass<Page<T>> {
  class Paged {
    @Nested(() => item, { list: true })
    items!: T[];

    @Text({ optional: true, about: 'The cursor of the next page, when there is one.' })
    next?: string;
  }
  return Paged;
}

/** Walks a listing to its end, reading each page while the one before is in use. */
export async function* everyPage<T>(read: (cursor?: string) => Promise<Page<T>>): AsyncGenerator<T[]> {
  for (let reading: Promise<Page<T>> | undefined = read(); reading;) {
    const { items, next }: Page<T> = await reading;
    reading = next ? read(next) : undefined;
    // The caller may stop before this page, so its failure must not be an unhandled rejection.
    reading?.catch(() => {});
    yield items;
  }
}
