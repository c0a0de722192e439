// One report, kept up to date while it is written.

import * as api from "../api.js";
import { Followed } from "./followed.js";

export const isUnderWay = ({ status }) => status === "queued" || status === "running";

export class Report extends Followed {
  /** The report as the server gives it. Null until it has come. */
  about = null;

  /** Follows the report until `signal` is aborted. */
  constructor(id, signal) {
    super(signal);
    this.id = id;
    this.follow();
  }

  async cancel() {
    await api.cancelReport(this.id).finally(() => this.follow());
  }

  async retry() {
    await api.retryReport(this.id).finally(() => this.follow());
  }

  async read(signal) {
    const load = async () => this.#keep(await api.getReport(this.id, signal));
    await load();
    if (!isUnderWay(this.about)) return true;
    for await (const { event, data } of api.followReport(this.id, signal)) {
      if (event === "progress" && isUnderWay(data)) this.#keep({ ...this.about, ...data });
      else if (!this.#has(event, data)) await load();
      if (!isUnderWay(this.about)) return true;
    }
    return false;
  }

  /** A new stream tells of the sections that were finished before it. */
  #has(event, { part, chapter, position, section }) {
    if (event !== "section") return false;
    const known = part === "chapter" ? this.about.chapters[chapter]?.sections[position] : this.about[part];
    return known?.markdown === section.markdown;
  }

  #keep(about) {
    this.about = about;
    this.problem = null;
    this.notify();
  }
}
