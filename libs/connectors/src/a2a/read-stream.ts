// A streamed answer, put together as the task that a request without a stream would get.
import {
  Message,
  Role,
  Task,
  TaskArtifactUpdateEvent,
  TaskState,
  TaskStatusUpdateEvent,
  type Artifact,
  type StreamResponse,
} from '@a2a-js/sdk';
import { isObject, parsePartial, type Json } from '@greenroom/json';
import type { OutboundResponse } from '@greenroom/outbound';
import { isEventStream, parseJson, readEvents } from '../service/bodies.ts';
import { UNDER_WAY, wholeTextOf, type Result } from './read-task.ts';

export type Update = NonNullable<StreamResponse['payload']>;

/** The readers of version 1.0 also read 0.3, apart from the names of its roles and states. */
function renamed(key: string, value: Json): Json {
  if (key === 'role' && value === 'user') return 'ROLE_USER';
  if (key !== 'status' || !isObject(value) || typeof value.state !== 'string') return value;
  const state = `TASK_STATE_${value.state.toUpperCase().replace('-', '_')}`;
  return state in TaskState ? { ...value, state } : value;
}

/** What can be made of a body or an event without the SDK, which gives nothing of one that it refuses. */
function updateIn(body: Json | undefined): Update | undefined {
  if (!isObject(body)) return undefined;
  if (!['parts', 'artifact', 'artifacts', 'history'].some((key) => body[key]) && !isObject(body.status))
    return updateIn(body.result ?? body.task ?? body.message ?? body.statusUpdate ?? body.artifactUpdate);
  try {
    const fields: unknown = JSON.parse(JSON.stringify(body, renamed));
    if (body.parts) return { $case: 'message', value: Message.fromJSON(fields) };
    if (body.artifact) return { $case: 'artifactUpdate', value: TaskArtifactUpdateEvent.fromJSON(fields) };
    if (body.taskId) return { $case: 'statusUpdate', value: TaskStatusUpdateEvent.fromJSON(fields) };
    return { $case: 'task', value: Task.fromJSON(fields) };
  } catch {
    return undefined;
  }
}

/** What there is of an answer that failed. */
export const updatesIn = (response: OutboundResponse): Update[] =>
  (isEventStream(response) ? readEvents(response.text).events : [{ data: response.text }]).flatMap(
    ({ data }) => updateIn(parsePartial(data)) ?? [],
  );

/** A server may keep the stream open while its task waits for input. */
export function endsTurn({ data }: { data: string }): boolean {
  const update = /input.required|auth.required|"final": ?true/i.test(data) ? updateIn(parseJson(data)) : undefined;
  return update?.$case === 'statusUpdate' && !UNDER_WAY.includes(update.value.status?.state ?? UNDER_WAY[0]!);
}

class StreamedTask {
  readonly task: Task;
  /** The latest form of each artifact. */
  private readonly artifacts = new Map<string, Artifact>();

  /** `continues`: the task began in an earlier turn, so its snapshot may be from before `sent`. */
  constructor(
    private readonly sent: Message,
    private readonly continues = sent.taskId !== '',
  ) {
    this.task = { ...Task.fromJSON({}), history: [sent] };
  }

  addSnapshot({ history, artifacts, status, ...fields }: Task): void {
    const sentAt = history.findIndex(({ messageId }) => messageId === this.sent.messageId);
    const askedAt = sentAt < 0 ? history.findLastIndex(({ role }) => role === Role.ROLE_USER) : sentAt;
    const isOld = this.continues && !this.task.id && status?.state === TaskState.TASK_STATE_INPUT_REQUIRED;
    if (sentAt >= 0 || !this.continues)
      for (const message of history.slice(askedAt + 1)) this.task.history.push(message);
    Object.assign(this.task, fields);
    for (const artifact of artifacts) this.addArtifact(artifact);
    this.addStatus(isOld ? { ...status, state: TaskState.TASK_STATE_WORKING, message: undefined } : status);
  }

  addUpdate({ $case, value }: Exclude<Update, { $case: 'task' | 'message' }>): void {
    const { task } = this;
    task.id ||= value.taskId;
    task.contextId ||= value.contextId;
    if (value.metadata?.greenroom) task.metadata = { ...task.metadata, greenroom: value.metadata.greenroom as unknown };
    if ($case === 'statusUpdate') this.addStatus(value.status);
    else if (value.artifact) this.addArtifact(value.artifact, value.append);
  }

  private addStatus(status: Task['status']): void {
    this.task.status = status ?? this.task.status;
    if (status?.message) this.task.history.push(status.message);
  }

  /** An artifact that is replaced by other words stays on record, since the customer has seen it. */
  private addArtifact(artifact: Artifact, appends = false): void {
    const before = this.artifacts.get(artifact.artifactId);
    if (before && appends) {
      for (const part of artifact.parts) before.parts.push(part);
      before.metadata = { ...before.metadata, ...artifact.metadata };
    } else if (before && wholeTextOf(artifact).startsWith(wholeTextOf(before))) Object.assign(before, artifact);
    else {
      if (before) before.artifactId += ` ${this.task.artifacts.length}`;
      this.artifacts.set(artifact.artifactId, artifact);
      this.task.artifacts.push(artifact);
    }
  }
}

/** The stream's messages, and then its task if it has one. */
export function resultsOf(updates: Update[], sent: Message): Result[] {
  const streamed = new StreamedTask(sent);
  const messages: Message[] = [];
  for (const update of updates) {
    if (update.$case === 'message') messages.push(update.value);
    else if (update.$case === 'task') streamed.addSnapshot(update.value);
    else streamed.addUpdate(update);
  }
  return messages.length < updates.length ? [...messages, streamed.task] : messages;
}
