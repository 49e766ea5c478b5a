import { broken, hinted, key, type Problem } from '@greenroom/errors';
import { Flag, Name, Text, Url } from '@greenroom/validation';

/** Text that a hosted agent searches, through a tool of the same name. */
export class KnowledgeSource {
  @Text({ pattern: /^[\w-]{1,64}$/, hint: 'Use up to 64 letters, digits, `_` and `-`: it also names a tool.' })
  name!: string;

  @Text({ optional: true, about: 'What it covers, so that the agent knows when to search it.' })
  description?: string;

  @Text({ optional: true })
  text?: string;

  @Text({ optional: true, about: 'A text file, relative to the suite file. The CLI reads it into `text`.' })
  file?: string;

  @Url({ optional: true, about: 'A web page. Without `text`, it is imported into `text` when the agent is saved.' })
  url?: string;

  @Flag({ optional: true, about: 'Fetch `url` at each search, instead of importing it.' })
  live?: boolean;

  static check({ text, file, url, live }: KnowledgeSource): Problem[] {
    return broken(
      [
        text === undefined && !file && !url,
        'incomplete',
        undefined,
        hinted`Give its text${key('text')}, a web page${key('url')} or a file${key('file')}.`,
      ],
      [
        live && (!url || text !== undefined),
        'incompatible',
        'live',
        hinted`A live source needs a web page${key('url')}, and has no text of its own.`,
      ],
    );
  }
}

export class Specialist {
  @Name()
  name!: string;

  @Text({ optional: true, about: 'What it handles. The supervisor routes by this.' })
  description?: string;

  @Text({ optional: true })
  instructions?: string;

  @Text({ optional: true, list: true, about: "The names of the agent's tools that it can call." })
  tools?: string[];

  @Text({ optional: true, list: true, about: "The names of the agent's knowledge sources that it can search." })
  knowledge?: string[];
}
