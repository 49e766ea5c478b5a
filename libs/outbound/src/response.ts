/** By lower-case name. */
export type ResponseHeaders = Record<string, string | string[] | undefined>;

export interface OutboundResponse {
  status: number;
  headers: ResponseHeaders;
  /** The body, decoded by its declared charset. */
  text: string;
  /** Why `text` may not be what the server meant, as a sentence. It is then only a best effort. */
  garbled?: string;
  /** Only the closing of the connection ended the body, or a failure did. A cut would look the same. */
  mayBeCut?: boolean;
}
