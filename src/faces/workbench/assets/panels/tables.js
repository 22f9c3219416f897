// The Tables panel: the rules' tables, as this vehicle's house rules leave them.

import { perVehicle } from "../state.js";
import { h } from "../ui/dom.js";
import { LiveRequest } from "../ui/request.js";

const local = perVehicle(() => ({
  /** @type {LiveRequest<{html: string}>} */ request: new LiveRequest("tables"),
}));

export function tables() {
  return local.request.show({}, ({ html }) => h("div.book", { html }));
}
