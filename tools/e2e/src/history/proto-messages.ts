import { execFileSync } from 'node:child_process';
import { createFileRegistry, fromBinary, type DescMessage } from '@bufbuild/protobuf';
import { FileDescriptorSetSchema } from '@bufbuild/protobuf/wkt';

/** The messages of proto/, as the compiler reads them. */
export function protoMessages(): (name: string) => DescMessage {
  const compiled = execFileSync('node_modules/.bin/buf', ['build', '--as-file-descriptor-set', '--output', '-']);
  const registry = createFileRegistry(fromBinary(FileDescriptorSetSchema, compiled));
  return (name) => {
    const message = registry.getMessage(`greenroom.v1.${name}`);
    if (!message) throw new Error(`proto/ has no message ${name}.`);
    return message;
  };
}
