import { hash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { Refusal } from '@greenroom/errors';
import { body, GreenroomError, type Greenroom, type Schemas } from '@greenroom/sdk';
import type { SuiteFile } from '@greenroom/suite-file';
import { counted } from '@greenroom/wording';
import { statOf } from '../../files/identity.ts';
import { oneLine } from '../runs/terminal.ts';

type Pushed = Schemas['PushedSuite'];

const MOST_NAMED = 10;

function repositoryOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder));
}

/** Names the file in the same way in every checkout: from its repository's top, or else from the working folder. */
function sourceOf(path: string) {
  if (/^(true|1)$/i.test(process.env.GREENROOM_REPLACE_SUITES ?? '') || !statOf(path)?.isFile()) return undefined;
  const real = realpathSync(path);
  const root = repositoryOf(dirname(real)) ?? realpathSync('.');
  const file = relative(root, real).replaceAll(sep, '/');
  return { root, query: { file, checkout: hash('sha256', root).slice(0, 16) } };
}

/** The file that the suite came from, if that is why the push was refused. */
const otherFileIn = (error: unknown) =>
  error instanceof GreenroomError && error.code === 'another_file' ? String(error.problems[0]?.path[1]) : undefined;

/** Saves a suite file. Problems that the server finds are reported with their line in the file. */
export async function saveSuite(
  client: Greenroom,
  { path, suite, locate }: SuiteFile,
  force?: boolean,
): Promise<Pushed> {
  const source = sourceOf(path);
  const put = (renamedFrom?: string) =>
    body(client.PUT('/v1/suites', { params: { query: { force, ...source?.query, renamedFrom } }, body: suite }));
  try {
    return await put().catch((error: unknown) => {
      const other = otherFileIn(error);
      if (source && other && !existsSync(join(source.root, other))) return put(other);
      throw error;
    });
  } catch (error) {
    if (otherFileIn(error)) throw new Refusal('another_file', `${path}: ${(error as Error).message}`);
    throw error instanceof GreenroomError && error.problems.length ? locate(error.problems) : error;
  }
}

/** Saves a suite file on the way to other work, and says what that did to the suite that was stored. */
export async function pushFile(client: Greenroom, file: SuiteFile): Promise<Pushed> {
  const pushed = await saveSuite(client, file);
  const { added, removed } = pushed.scenarios;
  const isNew = pushed.settingsChanged && added.length === file.suite.scenarios.length && !removed.length;
  if (!isNew) for (const line of changeLines(pushed)) console.error(line);
  return pushed;
}

function idsLine(verb: string, ids: string[], noun: string, plural?: string): string | false {
  const more = ids.length > MOST_NAMED ? `, and ${ids.length - MOST_NAMED} more` : '';
  const named = ids.slice(0, MOST_NAMED).map((id) => oneLine(id));
  return ids.length > 0 && `${verb} ${counted(ids.length, noun, plural)}: ${named.join(', ')}${more}.`;
}

export function changeLines({ scenarios, criteria, agentChanged, settingsChanged }: Pushed): string[] {
  const shared = ['shared criterion', 'shared criteria'] as const;
  return [
    settingsChanged && "Saved the suite's name, models, guidance and world.",
    agentChanged && "Saved the agent's draft.",
    idsLine('Added', scenarios.added, 'scenario'),
    idsLine('Changed', scenarios.changed, 'scenario'),
    idsLine('Archived', scenarios.removed, 'scenario'),
    idsLine('Added', criteria.added, ...shared),
    idsLine('Changed', criteria.changed, ...shared),
    idsLine('Removed', criteria.removed, ...shared),
  ].filter((line) => line !== false);
}
