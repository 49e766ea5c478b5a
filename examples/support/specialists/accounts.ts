import type { Chat, Dialogue } from '../chat.ts';

export const askForEmail = (chat: Chat) =>
  chat.obtain(/[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+/g, 'What is the email address of your account?');

export function* resetPassword(chat: Chat): Dialogue {
  const email = yield* askForEmail(chat);
  if (email && (yield* chat.call('send_password_reset', { email }))) {
    yield* chat.say(`If ${email} has an account, a reset link is on its way there.`);
  } else yield* chat.handOff('The password could not be reset.');
}
