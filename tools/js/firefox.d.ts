// What Firefox has that the installed types lack.

import chrome = browser;

interface Uint8Array { toBase64(): string }

// These are a content script's.
declare const content: { fetch: typeof fetch };
declare function cloneInto<T>(value: T, scope: Window): T;
declare function exportFunction<T extends Function>(fn: T, scope: Window): T;
declare function XPCNativeWrapper<T>(value: T): T;
