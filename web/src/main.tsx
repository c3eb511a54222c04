import { render } from "preact";

import "./styles/base.css";
import "./styles/shell.css";
import "./styles/stage.css";
import "./styles/run.css";
import "./styles/edit.css";
import "./styles/timeline.css";
import "./styles/start.css";
import { connect } from "./link/link";
import { App } from "./shell/App";
import { offerDiagnostics } from "./shell/diagnostics";

connect();
offerDiagnostics();
render(<App />, document.body);
