import type { DescMessage, MessageShape } from '@bufbuild/protobuf';

type Fields<M> = Omit<M, '$typeName' | '$unknown'>;
type Narrowed<M, Shapes> = Omit<Fields<M>, keyof Shapes> & Pick<Shapes, keyof Shapes & keyof M>;

/**
 * The events of one generated proto file, by name, as plain JSON.
 * `Shapes` says, by field name, which document or set of words a Struct or string field holds.
 */
export type EventsOf<Generated, Shapes = object> = {
  [
    Export in keyof Generated as Export extends `${infer Name}Schema` ? Name : never
  ]: Generated[Export] extends DescMessage ? Narrowed<MessageShape<Generated[Export]>, Shapes> : never;
};
