// Estimates token counts: a token is about four bytes of UTF-8, in English and, more roughly, in other scripts.
export const tokensIn = (text: string): number => Math.ceil(Buffer.byteLength(text) / 4);
