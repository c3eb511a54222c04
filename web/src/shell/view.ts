// Which view is open. It is the end of the page's address, so the browser's Back button works.

import { Store } from "../link/store";

const VIEWS = ["stage", "run", "edit", "bare"] as const;

export type View = (typeof VIEWS)[number];

/** A phone is most likely there to run the show. */
const usual: View = matchMedia("(max-width: 700px)").matches ? "run" : "stage";

function named(): View {
  return VIEWS.find((it) => `#${it}` === location.hash) ?? usual;
}

export const view = new Store(named());

addEventListener("hashchange", () => view.set(named()));
