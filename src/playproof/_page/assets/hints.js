const HINT_SECONDS = 10;
const WORKER_MAIN = "onmessage = (event) => postMessage(answerHint(event.data));";

/** Runs one search at a time, in a worker made from the page's own script. */
class HintWorker {
  get isBusy() {
    return Boolean(this.worker);
  }

  /** `report` gets what `HintSearch.run` gives, unless the search is cancelled first. */
  ask(question, report) {
    this.cancel();
    const finish = (answer) => {
      this.cancel();
      report(answer);
    };
    this.source ??= URL.createObjectURL(new Blob([byId("engine").textContent, WORKER_MAIN], { type: "text/javascript" }));
    this.worker = new Worker(this.source);
    this.worker.onmessage = (event) => finish(event.data);
    this.worker.onerror = (event) => {
      event.preventDefault();
      finish({ verdict: "unknown" });
    };
    this.worker.postMessage({ ...question, seconds: HINT_SECONDS });
  }

  cancel() {
    if (this.worker) Object.assign(this.worker, { onmessage: null, onerror: null }).terminate();
    this.worker = null;
  }
}

/** A hint in words. `proved` says that Lean showed this start to be unwinnable. */
function hintText({ verdict, actions, states, proved }) {
  if (verdict === "searching") return "Searching for a win from here…";
  if (verdict === "unknown") return "A win from here: not found. The search gave up, so there may still be one. Undo or reset, and ask again.";
  if (verdict === "none") {
    const reason = proved ? "Lean proved that this start cannot be won." : `Short of an undo or a reset, that is: every action was tried in ${plural(states, "state")}.`;
    return `A win from here: none under this model. ${reason}`;
  }
  const names = actions.map((action) => actionName(action).replace(/ ACTION\d/, ""));
  return `A way to win in ${plural(actions.length, "move")}: ${names.join(", ")}.`;
}
