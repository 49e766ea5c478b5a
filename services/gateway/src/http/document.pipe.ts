import type { ArgumentMetadata, PipeTransform } from '@nestjs/common';
import { validated, type DocumentClass } from '@greenroom/documents';

/** Validates each body and query against the class that its parameter is declared with. */
export class DocumentPipe implements PipeTransform {
  transform(value: unknown, { type, metatype, data }: ArgumentMetadata): unknown {
    if ((type !== 'body' && type !== 'query') || data || !metatype || metatype === Object) return value;
    const document = metatype as DocumentClass;
    return validated(document, type === 'query' ? typedQuery(document, value as object) : (value ?? {}));
  }
}

/** A query string holds only text, so its numbers and flags are read by their declared types. */
function typedQuery(document: DocumentClass, query: object): object {
  const typed = ([name, text]: [string, unknown]): [string, unknown] => {
    const declared: unknown = Reflect.getMetadata('design:type', document.prototype as object, name);
    if (declared === Number) return [name, Number(text)];
    if (declared === Boolean && (text === 'true' || text === 'false')) return [name, text === 'true'];
    return [name, text];
  };
  return Object.fromEntries(Object.entries(query).map(typed));
}
