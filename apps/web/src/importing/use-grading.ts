import { useMutation } from '@tanstack/react-query';
import { useEffect, useRef, useState } from 'react';
import { body, type Schemas } from '@greenroom/sdk';
import { api } from '../api/client.ts';

/** A browser opens six connections to one host, and the page needs some of them. */
const AT_ONCE = 4;

export type Conversation = Schemas['RecordedConversation'];
export type Grade = Schemas['Grade'];

/** Grades conversations a few at a time. Grades that were paid for stay, whatever ends it. */
export function useGrading(judge: Schemas['Model'] | undefined) {
  const [grades, setGrades] = useState<(Grade | undefined)[]>([]);
  const isStopped = useRef(false);
  const stop = () => void (isStopped.current = true);
  useEffect(() => stop, []);

  async function work(waiting: Iterable<[number, Conversation]>): Promise<void> {
    for (const [index, conversation] of waiting) {
      if (isStopped.current) return;
      const request = { conversations: [conversation], judge, withTranscripts: true };
      const [grade] = (await body(api.POST('/v1/grade', { body: request }))).grades;
      setGrades((before) => before.with(index, grade));
      if (grade?.fault?.stopsRun) throw new Error(grade.fault.message);
    }
  }

  const action = useMutation({
    async mutationFn(conversations: Conversation[]) {
      isStopped.current = false;
      setGrades(conversations.map(() => undefined));
      const waiting = conversations.entries();
      const workers = Array.from({ length: AT_ONCE }, () => work(waiting));
      await Promise.all(workers).finally(() => {
        stop();
        return Promise.allSettled(workers);
      });
    },
  });
  return { action, grades, stop };
}
