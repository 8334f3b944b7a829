import { render } from "preact";

import type { Snapshot } from "./server/answers";
import { watchTapes } from "./server/tapes";
import { App } from "./shell/App";
import { SnapshotApp } from "./shell/SnapshotApp";
import { followTurnover } from "./shell/Turnover";
import "./styles/index.css";

const snapshot = document.getElementById("snapshot")?.textContent;
const root = document.body.appendChild(document.createElement("div"));
root.id = "app";
if (snapshot) {
  render(<SnapshotApp snapshot={JSON.parse(snapshot) as Snapshot} />, root);
} else {
  void watchTapes(followTurnover);
  render(<App />, root);
}
