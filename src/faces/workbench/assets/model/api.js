// Sends requests to the server.

/** @import {Problem} from "./types.js" */

export class RequestError extends Error {
  /**
   * @param {number} status 0 if the server did not answer.
   * @param {Problem[]} problems
   */
  constructor(status, problems) {
    super(problems[0].message);
    this.status = status;
    this.problems = problems;
    /** Whether the server is away, or is serving another folder. */
    this.isOutage = status === 0 || status === 421;
  }
}

/**
 * @param {string} route
 * @param {object} body
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function post(route, body, signal) {
  const request = {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
    signal,
  };
  const response = await fetch(`/api/${route}`, request).catch(() => {
    throw new RequestError(
      0,
      plainProblem(
        "The workbench has stopped, so nothing can be saved or worked out. Start it again, and this page will carry on.",
      ),
    );
  });
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  const cause =
    response.status === 413
      ? "That is more than the workbench can take at once."
      : "The workbench could not do that.";
  throw new RequestError(
    response.status,
    answer?.problems ?? plainProblem(cause),
  );
}

/**
 * @param {string} message
 * @returns {Problem[]}
 */
export function plainProblem(message) {
  return [{ kind: "error", message, help: null, places: [] }];
}

/** @param {unknown} error */
export function problemsOf(error) {
  if (error instanceof RequestError) return error.problems;
  throw error;
}
