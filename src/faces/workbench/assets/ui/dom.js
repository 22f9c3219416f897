// A small virtual DOM. It updates the real elements in place, so that focus and scrolling survive.

/** @typedef {Record<string, any>} Props */
/** @typedef {{tag: string, props: Props, children: (Tag | string)[]}} Tag */
/** @typedef {Tag | string | false | null | undefined | Children} Child */
/** @typedef {{[index: number]: Child, length: number}} Children */

const DOUBLE_TAP_MS = 350;

/** @type {WeakMap<Node, Tag>} */
const drawn = new WeakMap();

/**
 * Describes an element. Strings among the children are always text. Props named `on…` are handlers, and these are special:
 * - `key` names an element among its siblings;
 * - `html` is a fragment that the server has escaped;
 * - `value` and `checked` always win over what is in a box;
 * - `settled` is a value that arrives late, so it leaves alone a box that is being typed in;
 * - `after` is called with the element, and whether it is new, once all of it is drawn.
 * @param {string} selector A tag, and any classes: `p.help`.
 * @param {Props} props
 * @param {...Child} children
 * @returns {Tag}
 */
export function h(selector, props, ...children) {
  const [tag, ...classes] = selector.split(".");
  const all = [...classes, props.class].filter(Boolean).join(" ");
  return {
    tag,
    props: { ...props, class: all || null },
    children: flatten(children),
  };
}

/**
 * @param {Child} child
 * @returns {(Tag | string)[]}
 */
function flatten(child) {
  return Array.isArray(child)
    ? child.flatMap(flatten)
    : child
      ? [/** @type {Tag | string} */ (child)]
      : [];
}

/**
 * @param {Element} parent
 * @param {Child} content
 * @param {boolean} overrule Whether `settled` values replace even what is being typed.
 */
export function draw(parent, content, overrule) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of parent.childNodes) {
    const alike = spare.get(identity(drawn.get(node))) ?? [];
    spare.set(identity(drawn.get(node)), alike);
    alike.push(node);
  }
  const wanted = flatten(content);
  const nodes = wanted.map(
    (child) => spare.get(identity(child))?.shift() ?? create(parent, child),
  );
  // Moving an element takes its focus away, so unused nodes are removed first and few of the rest need to move.
  [...spare.values()].flat().forEach((node) => node.remove());
  let next = parent.firstChild;
  nodes.forEach((node, index) => {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
    const child = wanted[index];
    if (typeof child !== "string")
      update(/** @type {HTMLInputElement} */ (node), child, overrule);
    else if (node.nodeValue !== child) node.nodeValue = child;
  });
}

/** @param {Tag | string | undefined} child */
function identity(child) {
  return typeof child === "object"
    ? `${child.tag} ${child.props.key ?? child.props.id ?? ""} ${"html" in child.props}`
    : "";
}

/**
 * @param {Element} parent
 * @param {Tag | string} child
 * @returns {ChildNode}
 */
function create(parent, child) {
  if (typeof child === "string") return document.createTextNode(child);
  return document.createElementNS(
    child.tag === "svg" ? "http://www.w3.org/2000/svg" : parent.namespaceURI,
    child.tag,
  );
}

/**
 * @param {HTMLInputElement} element
 * @param {Tag} tag
 * @param {boolean} overrule
 */
function update(element, tag, overrule) {
  const old = drawn.get(element);
  if (old === tag) return;
  const [was, is] = [old?.props ?? {}, tag.props];
  drawn.set(element, tag);
  for (const name of Object.keys({ ...was, ...is })) {
    if (
      is[name] === was[name] ||
      ["key", "settled", "checked", "after"].includes(name)
    )
      continue;
    if (name === "html") element.innerHTML = is.html;
    // What a handler returns is dropped, since `false` would cancel the event.
    else if (name.startsWith("on"))
      Object.assign(element, {
        [name]: (/** @type {Event} */ event) => void is[name]?.(event),
      });
    else if (name === "value" && element.localName !== "option") continue;
    else if (is[name] === null || is[name] === undefined)
      element.removeAttribute(name);
    else if (typeof is[name] === "boolean" && !name.startsWith("aria-"))
      element.toggleAttribute(name, is[name]);
    else element.setAttribute(name, is[name]);
  }
  if (!("html" in is)) draw(element, tag.children, overrule);
  const isTyping =
    element === document.activeElement && element.localName === "input";
  const settles = "settled" in is && (overrule || !old || !isTyping);
  const value = settles ? is.settled : is.value;
  if (value !== undefined && element.value !== value) element.value = value;
  if ("checked" in is) element.checked = is.checked;
  is.after?.(element, !old);
}

/**
 * Returns the props that make an element scroll back to where it was when it was last drawn.
 * @param {{top: number, left: number}} place
 */
export function keepsScroll(place) {
  return {
    after: (/** @type {Element} */ element, /** @type {boolean} */ isNew) =>
      isNew && element.scrollTo(place.left, place.top),
    onscroll: (/** @type {Event} */ event) => {
      const { scrollTop, scrollLeft, isConnected } = /** @type {Element} */ (
        event.target
      );
      if (isConnected) [place.top, place.left] = [scrollTop, scrollLeft];
    },
  };
}

/**
 * Makes a double click, or a held Enter, do one thing. The first may have put another button under the pointer.
 * A button marked `data-repeats` can be pressed as fast as anyone likes.
 */
export function ignoreRepeats() {
  const actsOnce = (/** @type {Event} */ { target }) =>
    target instanceof Element &&
    target.closest("button:not([data-repeats])") !== null;
  /** @type {{event: MouseEvent, isSpent: boolean} | null} */
  let first = null;
  // A second tap is not always counted as a second click.
  const isSecondTap = (
    /** @type {MouseEvent} */ old,
    /** @type {MouseEvent} */ now,
  ) =>
    now.detail > 0 &&
    now.target !== old.target &&
    now.timeStamp - old.timeStamp < DOUBLE_TAP_MS &&
    Math.hypot(now.clientX - old.clientX, now.clientY - old.clientY) < 5;
  const onclick = (/** @type {MouseEvent} */ event) => {
    if (
      event.detail < 2 &&
      !(first?.isSpent && isSecondTap(first.event, event))
    )
      return void (first = { event, isSpent: actsOnce(event) });
    if (!first?.isSpent && !actsOnce(event)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("input", () => (first = null));
  addEventListener("click", onclick, { capture: true });
  addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.repeat && actsOnce(event))
      event.preventDefault();
  });
}

/**
 * Wraps a handler so that it is given the text in its box.
 * @param {(text: string) => void} handle
 * @returns {(event: Event) => void}
 */
export function withText(handle) {
  return (event) =>
    handle(/** @type {HTMLInputElement} */ (event.target).value);
}

/** @param {string} id */
export function focus(id) {
  document.getElementById(id)?.focus();
}
