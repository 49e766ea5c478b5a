import type { ChatMessage } from './chat.ts';

/** No model's window is smaller, so a smaller count comes from a server that does not really count. */
const SMALLEST_WINDOW = 1024;
/** Tokenizers start a token at nearly every word; scripts without spaces are counted in short runs. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{1,4}|[\p{L}\p{N}\p{M}]{1,16}/gu;
const FEWEST_TOKENS_PER_WORD = 0.8;

/** Whether the provider counted fewer tokens than the prompt can have, as when Ollama silently drops its start. */
export function wasTruncated(messages: ChatMessage[], promptTokens: number): boolean {
  if (promptTokens < SMALLEST_WINDOW) return false;
  const prompt = messages.map(({ content }) => (typeof content === 'string' ? content : '')).join(' ');
  return promptTokens < FEWEST_TOKENS_PER_WORD * (prompt.match(WORD)?.length ?? 0);
}
