import type { Agent, KnowledgeSource } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { OutboundError, type HttpClient } from '@greenroom/outbound';

const LIMITS = { timeoutMs: 30_000, maxBytes: 4 * 2 ** 20 };

async function textOfHtml(html: string): Promise<string> {
  const { convert } = await import('html-to-text');
  return convert(html, {
    wordwrap: false,
    limits: { maxDepth: 200 },
    selectors: [
      { selector: 'a', options: { ignoreHref: true } },
      { selector: 'table', format: 'dataTable' },
      ...['img', 'nav'].map((selector) => ({ selector, format: 'skip' })),
    ],
  });
}

/** A web page as plain text. Refuses, with the cause, when there is none to be had. */
export async function readPage(http: HttpClient, url: string, signal?: AbortSignal): Promise<string> {
  const unreadable = (why: string) => new Refusal('invalid', `The page ${url} cannot be read. ${why}`);
  const { status, headers, text } = await http.request({ url: new URL(url), signal, ...LIMITS }).catch((error) => {
    throw error instanceof OutboundError ? unreadable(error.message) : error;
  });
  const type = String(headers['content-type'] ?? 'text/plain');
  if (status >= 300) throw unreadable(`It answers HTTP ${status}.`);
  if (!/^text\/|html|json/i.test(type)) throw unreadable(`It is ${type}, not HTML or text.`);
  const page = /html/i.test(type) ? await textOfHtml(text) : text;
  if (!page.trim()) throw unreadable('It holds no text. A page that scripts draw has to be pasted as `text`.');
  return page;
}

async function imported(http: HttpClient, source: KnowledgeSource): Promise<KnowledgeSource> {
  if (source.text !== undefined || source.live) return source;
  if (source.url) return { ...source, text: await readPage(http, source.url) };
  throw new Refusal('invalid', `Only the CLI reads files. Send the contents of ${source.file} as \`text\`.`);
}

/** The agent with the text of its imported pages, so that a version keeps what it knew. */
export async function importPages(http: HttpClient, agent: Agent): Promise<Agent> {
  if (!agent.knowledge) return agent;
  return { ...agent, knowledge: await Promise.all(agent.knowledge.map((source) => imported(http, source))) };
}
