import type { ArgumentMetadata, PipeTransform } from '@nestjs/common';
import { fromText, validated, type DocumentClass } from '@greenroom/validation';

/** Validates each body and query against the class that its parameter is declared with. */
export class DocumentPipe implements PipeTransform {
  transform(value: unknown, { type, metatype, data }: ArgumentMetadata): unknown {
    if ((type !== 'body' && type !== 'query') || data || !metatype || metatype === Object) return value;
    const document = metatype as DocumentClass;
    return validated(document, type === 'query' ? fromText(document, value as object) : (value ?? {}));
  }
}
