// What a site command finds around it. docs/js.md describes the members.
declare const page: Record<string, (...args: any[]) => Promise<any>>;
declare const params: Record<string, any>;
