// Turns a mouse, a wheel and fingers into pans, zooms, hovers and taps.

/** @import {Camera} from "./camera.js" */

const DRAG_PIXELS = 6;

/**
 * Points are in the viewport's coordinates.
 * @param {Camera} camera
 * @param {{hover(point: Point | null): void, tap(point: Point): void}} handlers
 */
export function onGestures(camera, handlers) {
  const { viewport } = camera;
  /** @type {Map<number, Point>} */
  const pressed = new Map();
  let isDrag = false;

  /**
   * @param {MouseEvent} event
   * @returns {Point}
   */
  function pointOf(event) {
    const { left, top } = viewport.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  viewport.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    isDrag = pressed.size > 0;
    pressed.set(event.pointerId, pointOf(event));
    viewport.setPointerCapture(event.pointerId);
  });

  viewport.addEventListener("pointermove", (event) => {
    const [now, before] = [pointOf(event), pressed.get(event.pointerId)];
    if (!before) return handlers.hover(now);
    if (!isDrag && distance(now, before) < DRAG_PIXELS) return;
    isDrag = true;
    handlers.hover(null);
    const other = [...pressed].find(([id]) => id !== event.pointerId)?.[1];
    pressed.set(event.pointerId, now);
    if (other) {
      const factor = distance(now, other) / Math.max(distance(before, other), 1);
      camera.zoomBy(factor, [(before[0] + other[0]) / 2, (before[1] + other[1]) / 2]);
    }
    camera.pan((now[0] - before[0]) / pressed.size, (now[1] - before[1]) / pressed.size);
  });

  viewport.addEventListener("pointerup", (event) => {
    if (pressed.delete(event.pointerId) && !isDrag) handlers.tap(pointOf(event));
  });
  viewport.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  viewport.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && handlers.hover(null));

  /** @param {WheelEvent} event */
  function onWheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    // A pinch on a touchpad arrives as small wheel events with Ctrl held.
    const rate = event.ctrlKey && Math.abs(pixels) < 50 ? 0.01 : 0.002;
    camera.zoomBy(Math.exp(-pixels * rate), pointOf(event));
  }
  viewport.addEventListener("wheel", onWheel, { passive: false });
}

/**
 * @param {Point} a
 * @param {Point} b
 */
function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}
