// The functions that Go calls, and how they refuse.

import { beginPass } from './pass.js';

/** @param {string} name @param {string} argument */
export const call = async (name, argument) => JSON.stringify((await functions[name](JSON.parse(argument))) ?? null);

/** @type {Record<string, (argument: any) => unknown>} */
export const functions = {};

/** Makes functions callable from Go. @param {typeof functions} added */
export function expose(added) {
  Object.assign(functions, added);
}

/** Why an action cannot be done now. Go turns the reason into a message; only quote is the page's. */
export class Refusal {
  /** @param {string} reason @param {string} [quote] @param {string[]} [options] The labels of a list. */
  constructor(reason, quote, options) {
    this.reason = reason;
    this.quote = quote;
    this.options = options;
  }
}

/** Like expose, for the functions that package inpage declares, which may refuse. @param {typeof functions} added */
export function exposeActions(added) {
  for (const [name, action] of Object.entries(added)) {
    functions[name] = async ({ target, args }) => {
      const named = Object.entries(args ?? {}).map(([field, value]) => [field[0].toLowerCase() + field.slice(1), value]);
      try {
        beginPass();
        return { value: await action({ ...Object.fromEntries(named), target }) };
      } catch (error) {
        if (error instanceof Refusal) return { refusal: error };
        throw error;
      }
    };
  }
}
