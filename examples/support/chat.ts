export type Step = { say: string } | { call: string; input: object };

/** A dialogue yields a step, and resumes with what answers it: the customer's next message or the tool's result. */
export type Dialogue<Result = void> = Generator<Step, Result, string>;

/** One conversation, as the specialists see it. */
export class Chat {
  private readonly heard: string[];

  constructor(opening: string) {
    this.heard = [opening];
  }

  get latest(): string {
    return this.heard.at(-1) ?? '';
  }

  *say(text: string): Dialogue {
    this.heard.push(yield { say: text });
  }

  *confirm(question: string): Dialogue<boolean> {
    yield* this.say(question);
    return (
      /\b(yes|yeah|sure|ok(ay)?|go ahead|please do)\b/i.test(this.latest) && !/\b(no|not|don.t)\b/i.test(this.latest)
    );
  }

  /** Finds a detail in what the customer has said, or asks for it up to twice. */
  *obtain(pattern: RegExp, question: string): Dialogue<string | undefined> {
    for (let asked = 0; ; asked++) {
      const found = this.heard.join('\n').match(pattern)?.at(-1);
      if (found || asked === 2) return found;
      yield* this.say(asked ? `Sorry, I did not catch that. ${question}` : question);
    }
  }

  /** Calls a tool, once more if it fails, and gives its result. A tool that answers in plain text has succeeded. */
  *call<Result extends object>(name: string, input: object = {}, tries = 2): Dialogue<Partial<Result> | undefined> {
    const text = yield { call: name, input };
    const result = (text.startsWith('{') ? JSON.parse(text) : {}) as Partial<Result>;
    if (!('error' in result)) return result;
    return tries > 1 ? yield* this.call<Result>(name, input, tries - 1) : undefined;
  }

  *handOff(reason: string): Dialogue {
    yield* this.call('transfer_to_human', { reason });
    yield* this.say('I am passing you to a colleague, who can see our whole conversation.');
  }
}
