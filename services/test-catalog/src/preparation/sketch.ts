import { strictObject } from '@greenroom/models';
import { Name, Nested, OneOf, Text } from '@greenroom/validation';

const RESPONSE_KINDS = ['returns', 'error'] as const;

class NamedValue {
  @Name()
  name!: string;

  @Text()
  value!: string;
}

export class SketchedResponse {
  @Text()
  tool!: string;

  /** The inputs of the calls that it answers. With none, it answers any call. */
  @Nested(() => NamedValue, { optional: true, list: true })
  when?: NamedValue[];

  /** With `error`, `returns` holds the error's message. */
  @OneOf(RESPONSE_KINDS, { optional: true })
  kind?: (typeof RESPONSE_KINDS)[number];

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

  @Nested(() => NamedValue, { list: true })
  facts!: NamedValue[];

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
  const namedValues = list(strictObject({ name: text, value: text }));
  const kind = { ...text, enum: RESPONSE_KINDS };
  const toolResponses = list(strictObject({ tool, when: namedValues, kind, returns: text }));
  const sketch = {
    name: text,
    persona: text,
    objective: text,
    facts: namedValues,
    toolResponses,
    criteria: list(text),
    mustCall: list(tool),
    mustNotCall: list(tool),
  };
  return strictObject({ scenarios: list(strictObject(sketch)) });
}
