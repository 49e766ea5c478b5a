import { hash } from 'node:crypto';
import { slug } from '@greenroom/definitions';

/** An agent's or suite's id is derived from the name it is created with, so a second push finds the same suite. */
export function idFromName(name: string): string {
  const readable = slug(name.replace(/[^ -~]/g, ' '));
  return [readable, hash('sha256', name.trim().normalize()).slice(0, 8)].filter(Boolean).join('-');
}

/** A pushed suite gets an agent of its own, since two files may call different agents by one name. */
export const ownAgentId = (suiteId: string): string => `${suiteId}-agent`;
