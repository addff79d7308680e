// Calls the server.
import { hear } from "./freshness.js";

export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {{error: string, parameter?: string, where?: Extent}} reply
   */
  constructor(status, reply) {
    super(reply.error);
    this.status = status;
    /** The parameter that is at fault, and the bytes within it. */
    this.parameter = reply.parameter;
    this.where = reply.where;
  }
}

/**
 * @template {keyof Replies} Route
 * @param {Route} route
 * @param {string} query as `parameters` makes it
 * @param {AbortSignal} [signal] the server stops working on a request that is aborted
 * @returns {Promise<Replies[Route]>}
 */
export async function get(route, query, signal) {
  const response = await fetch(`${route}?${query}`, { signal }).catch((error) => {
    if (error.name !== "AbortError") hear(null, route !== "/healthz");
    throw error;
  });
  hear(response, route !== "/healthz");
  const reply = await response.json();
  signal?.throwIfAborted();
  if (!response.ok) throw new ApiError(response.status, reply);
  return reply;
}

/** @param {unknown} error */
export function describe(error) {
  if (error instanceof ApiError) return error.status === 401 ? "the server refuses the token" : error.message;
  return `the server did not answer (${error instanceof Error ? error.message : error})`;
}

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/**
 * The server counts bytes, and JavaScript UTF-16 units.
 * @param {string} text
 * @param {Extent[]} extents in order, in bytes
 * @returns {Extent[]}
 */
export function inUnits(text, extents) {
  const bytes = encoder.encode(text);
  if (bytes.length === text.length) return extents;
  let byte = 0;
  let unit = 0;
  /** @param {number} offset */
  const advance = (offset) => {
    unit += decoder.decode(bytes.subarray(byte, offset)).length;
    byte = offset;
    return unit;
  };
  return extents.map(([begin, end]) => [advance(begin), advance(end)]);
}
