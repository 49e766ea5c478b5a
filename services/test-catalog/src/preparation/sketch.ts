import { Name, Nested, Text } from '@greenroom/documents';
import { strictObject } from '@greenroom/models';

class Fact {
  @Name()
  name!: string;

  @Text()
  value!: string;
}

class SketchedResponse {
  @Text()
  tool!: string;

  @Text()
  returns!: string;
}

/** A scenario in the flat form that strict structured output allows. */
export class Sketch {
  @Name()
  name!: string;

  @Text()
  persona!: string;

  @Text({ filled: true })
  objective!: string;

  @Nested(() => Fact, { list: true })
  facts!: Fact[];

  @Nested(() => SketchedResponse, { list: true })
  toolResponses!: SketchedResponse[];

  @Text({ list: true, filled: true })
  criteria!: string[];

  @Text({ list: true })
  mustCall!: string[];

  @Text({ list: true })
  mustNotCall!: string[];
}

export class Sketches {
  @Nested(() => Sketch, { list: true })
  scenarios!: Sketch[];
}

const text = { type: 'string' };
const list = (items: object) => ({ type: 'array', items });

export function schemaFor(toolNames: string[]) {
  const tool = toolNames.length ? { ...text, enum: toolNames } : text;
  const facts = list(strictObject({ name: text, value: text }));
  const toolResponses = list(strictObject({ tool, returns: text }));
  const sketch = {
    name: text,
    persona: text,
    objective: text,
    facts,
    toolResponses,
    criteria: list(text),
    mustCall: list(tool),
    mustNotCall: list(tool),
  };
  return strictObject({ scenarios: list(strictObject(sketch)) });
}
