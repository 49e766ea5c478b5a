// A suite is found by its name, so two unrelated files can claim one. These rules tell that from an edit of one file.
import type { Collection } from '@greenroom/backend';
import type { PushedChanges, PushSource } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import type { SuiteState } from './suite-state.ts';

export interface Source {
  file: string;
  checkout?: string;
}

/** The file that each suite's scenarios came from, by suite id. It is no part of the suite, so it has no revision. */
export const SUITE_SOURCES: Collection<Source> = 'suite-sources';

/**
 * Refuses a push that would archive the scenarios of another file. `seen` is the revision that the file was pulled at:
 * it may archive what it has seen.
 */
export function refuseAnotherFile(
  state: SuiteState,
  { removed }: PushedChanges,
  held: Source,
  { file, checkout, renamedFrom }: PushSource,
  seen: number,
): void {
  if (removed.every((id) => state.scenarios.get(id)!.revision <= seen)) return;
  const kept = state.activeCount - removed.length;
  // Two projects may both have a `suite.yaml`, but then share no scenario.
  if (file === held.file && (checkout === held.checkout || kept > 0)) return;
  if (renamedFrom === held.file && kept >= removed.length) return;

  const origin = file === held.file ? `${held.file} in another folder` : held.file;
  const message =
    `The suite \`${state.description!.value.name}\` came from ${origin}, and this file would archive ${removed.length} of its ` +
    `${state.activeCount} scenarios. Give this suite another \`name\` or \`id\`, or replace that one with \`greenroom push --force\`.`;
  throw new Refusal('another_file', message, [{ code: 'duplicate', path: ['file', held.file], message }]);
}
