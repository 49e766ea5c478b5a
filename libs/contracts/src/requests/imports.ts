import { SharedCriterion, Suite, Tool, World } from '@greenroom/definitions';
import { broken, repeated, type Problem } from '@greenroom/errors';
import { Name, Nested, OneOf, Text } from '@greenroom/validation';
import { LabelledCriterion, RecordedConversation } from '../records/recorded-conversation.ts';
import type { Visibility } from '../records/transcript.ts';

const MAX_FILES = 1000;

export class SentFile {
  @Name({ about: 'Its name or path, by which other files may refer to it.' })
  name!: string;

  @Text()
  text!: string;
}

class FileImport {
  @Nested(() => SentFile, { list: true, about: `1 to ${MAX_FILES} files, all of one format.` })
  files!: SentFile[];

  static check({ files }: FileImport): Problem[] {
    const problems = broken([
      !files.length || files.length > MAX_FILES,
      'invalid_value',
      'files',
      `Give 1 to ${MAX_FILES} files.`,
    ]);
    return problems.concat(repeated('files', files, 'name'));
  }
}

export class ToolImport extends FileImport {
  @Nested(() => SentFile, {
    optional: true,
    list: true,
    about: 'Files that those refer to. The server reads no others.',
  })
  attachments?: SentFile[];
}

export class SuiteImport extends ToolImport {
  @Name({ optional: true, about: "The suite's name." })
  name?: string;

  @Nested(() => SentFile, { optional: true, list: true, about: 'Function tools, MCP tool lists or OpenAPI documents.' })
  tools?: SentFile[];

  @Nested(() => SentFile, { optional: true, about: "The agent's instructions, as text." })
  instructions?: SentFile;

  @Nested(() => SharedCriterion, { optional: true, list: true, about: 'Shared by every scenario.' })
  criteria?: SharedCriterion[];

  @Nested(() => World, { optional: true })
  world?: World;

  /** Files are found by name, so one would be read in place of another. */
  static override check(request: SuiteImport): Problem[] {
    const { files, attachments = [], tools = [], instructions } = request;
    const texts = Map.groupBy(
      [...files, ...attachments, ...tools, ...(instructions ? [instructions] : [])],
      ({ name }) => name,
    );
    const [clash] = [...texts].find(([, alike]) => alike.some(({ text }) => text !== alike[0]!.text)) ?? [];
    return FileImport.check(request).concat(
      broken([clash, 'duplicate', undefined, `Two different files are named \`${clash}\`. Rename one.`]),
    );
  }
}

export class ConversationImport extends FileImport {
  @Nested(() => LabelledCriterion, { optional: true, list: true, about: 'Asked of every conversation.' })
  criteria?: LabelledCriterion[];

  @OneOf(['tools', 'routing', 'handoffs'], {
    optional: true,
    list: true,
    about: 'What the logs record in full, for each conversation that does not say.',
  })
  complete?: (keyof Visibility)[];
}

class Imported {
  @Text({ list: true, about: 'What could not be carried over, and what to check.' })
  notes!: string[];
}

/** Nothing is saved. Push the suite to keep it. */
export class ImportedSuite extends Imported {
  @Nested(() => Suite)
  suite!: Suite;
}

export class ImportedTools extends Imported {
  @Nested(() => Tool, { list: true })
  tools!: Tool[];
}

export class ImportedConversations extends Imported {
  @Nested(() => RecordedConversation, { list: true, about: 'Ready for `POST /v1/grade`.' })
  conversations!: RecordedConversation[];
}
