import { ApiError } from "../api.js";
import { Store } from "./store.js";

/** Failures that have no place of their own on the page. Subscribers get the message. */
export const problems = new Store();

/** Tells the user why a request failed. Anything else is a fault in the page, and is thrown on. */
export function notifyProblem(error) {
  if (!(error instanceof ApiError)) throw error;
  problems.notify(error.message);
}
