() => {
  const name = (element) => [element.parentElement, element].map((each) => [each.localName, ...each.classList].join(".")).join(" > ");
  const within = (element, test) => !!element && (test(getComputedStyle(element)) || within(element.parentElement, test));
  const isClipped = (style) => style.clipPath !== "none" || style.overflowX !== "visible";
  const faults = new Set();
  const width = document.documentElement.clientWidth;
  const lines = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); ) {
    const element = node.parentElement;
    if (!node.data.trim() || element.closest("svg, select, textarea") || !element.checkVisibility() || within(element, isClipped)) continue;
    // What is pinned to the screen covers the page on purpose.
    const layer = within(element, (style) => ["sticky", "fixed"].includes(style.position));
    const range = document.createRange();
    range.selectNodeContents(node);
    const boxes = [...range.getClientRects()];
    // Letters leave room above and below them, which tight lines may share.
    for (const { left, right, top, height } of boxes) lines.push({ node, element, layer, left, right, top: top + height / 4, bottom: top + height * 0.75 });
    // A line may end at each gap, and a long word may break every four letters.
    const most = node.data.trim().split(/[\s/-]+/).reduce((sum, word) => sum + Math.max(1, Math.ceil(word.length / 4)), 0);
    if (boxes.filter((box) => box.width > 0).length > most) faults.add(`squeezed: ${node.data.trim().slice(0, 30)}`);
  }
  for (const [at, one] of lines.entries()) {
    if (one.right > width + 1 || one.left < -1) faults.add(`off the page: ${name(one.element)}`);
    for (const other of lines.slice(at + 1)) {
      const across = Math.min(one.right, other.right) - Math.max(one.left, other.left);
      if (one.node !== other.node && one.layer === other.layer && across > 1 && one.top < other.bottom && other.top < one.bottom) faults.add(`collides: ${name(one.element)} with ${name(other.element)}`);
    }
  }
  if (document.documentElement.scrollWidth > width) {
    const over = [...document.querySelectorAll("body *")].filter((each) => each.getBoundingClientRect().right > width + 1 && !within(each.parentElement, isClipped));
    faults.add(`scrolls sideways: ${over.slice(0, 2).map(name).join(", ")}`);
  }
  return [...faults];
}
