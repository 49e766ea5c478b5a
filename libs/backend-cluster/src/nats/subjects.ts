import { hashOf, streamKey } from '@greenroom/backend';
import type { Stream } from '@greenroom/contracts';
import { deliveryKey, type Delivery } from '../delivery.ts';

// Names can hold users' text, and a subject gives meaning to spaces, dots and stars. A hash holds none of those.

export const ALL_WORK = 'greenroom.work.>';

export const workOf = (consumer: string): string => `greenroom.work.${consumer}.*`;

export const workSubject = (delivery: Delivery): string =>
  `greenroom.work.${delivery.consumer}.${hashOf(deliveryKey(delivery))}`;

export const appendSubject = (stream: Stream): string => `greenroom.grew.${hashOf(streamKey(stream))}`;

export const requestSubject = (name: string): string => `greenroom.ask.${hashOf(name)}`;
