import type { Suite } from '@greenroom/documents';
import type * as generated from '../generated/greenroom/v1/catalog_pb.ts';
import type { EventsOf } from './events-of.ts';

export type CatalogEvents = EventsOf<typeof generated, { suite: Suite }>;
