// See pointer.py. A click goes to the server at once. A shape is drawn here, and goes when it is finished.
const NEAR_PIXELS = 10

// Streamlit does not hand out its deck.gl, but React keeps it in the context around the zoom buttons.
function viewportOf(map) {
  const buttons = map?.querySelector("[data-testid=stDeckGlJsonChartZoomButton]") ?? {}
  let fiber = buttons[Object.keys(buttons).find(name => name.startsWith("__reactFiber"))]
  while (fiber && !fiber.memoizedProps?.value?.deck) fiber = fiber.return
  return fiber?.memoizedProps.value.deck.getViewports()[0]
}

export default function ({ data, parentElement, setTriggerValue }) {
  const earlier = parentElement.pointer
  earlier?.stop.abort()
  const stop = new AbortController(), corners = data.drawing ? earlier?.corners ?? [] : []
  parentElement.pointer = { stop, corners }

  const selector = `.st-key-${data.frame} [data-testid=stDeckGlJsonChart]`
  const map = () => document.querySelector(selector)
  const send = points => setTriggerValue("pointed", { points, pixel_m: viewportOf(map()).metersPerPixel })
  const finish = () => corners.length > 2 && send(corners.splice(0))
  const listen = (type, heard) => document.addEventListener(type, heard, { capture: true, signal: stop.signal })
  let pressed

  listen("pointerdown", event => { pressed = [event.clientX, event.clientY] })
  listen("click", event => {
    const viewport = viewportOf(event.target.closest(selector))
    const dragged = pressed && Math.hypot(event.clientX - pressed[0], event.clientY - pressed[1]) > 4
    if (!viewport || dragged || event.target.closest("button, a")) return
    const box = map().querySelector("canvas").getBoundingClientRect()
    const at = [event.clientX - box.left, event.clientY - box.top]
    const isOn = corner => Math.hypot(...viewport.project(corner).map((pixel, axis) => pixel - at[axis])) < NEAR_PIXELS
    if (!data.drawing) event.detail < 2 && send([viewport.unproject(at)])
    else if (corners.length && (isOn(corners[0]) || isOn(corners.at(-1)))) finish()
    else if (event.detail < 2) corners.push(viewport.unproject(at))
  })
  if (data.drawing) sketch(parentElement, map, corners, finish, stop.signal)
  return () => parentElement.pointer.stop.abort()
}

// The outline so far, which follows the map as it is moved, and the buttons that end or shorten it.
function sketch(parent, map, corners, finish, signal) {
  const layer = document.createElementNS("http://www.w3.org/2000/svg", "svg")
  layer.style = "position: absolute; inset: 0; width: 100%; height: 100%; pointer-events: none"
  const buttons = [["Finish the shape", finish, 3], ["Undo a corner", () => corners.pop(), 1]].map(([text, act, needs]) => {
    const button = Object.assign(document.createElement("button"), { textContent: text, onclick: act, needs })
    button.style = "font: inherit; font-size: .875rem; padding: .3rem .7rem; margin-right: .5rem; background: none; " +
      "border: 1px solid #8886; border-radius: .5rem; cursor: pointer"
    return parent.appendChild(button)
  })
  const draw = () => {
    if (signal.aborted) return [layer, ...buttons].forEach(element => element.remove())
    const viewport = viewportOf(map()), pixels = viewport ? corners.map(corner => viewport.project(corner)) : []
    const dots = pixels.map(([x, y]) => `<circle cx="${x}" cy="${y}" r="4" fill="#009e73"/>`).join("")
    const drawn = `<polygon points="${pixels.join(" ")}" fill="#009e7333" stroke="#009e73" stroke-width="2"/>${dots}`
    if (layer.drawn !== drawn) layer.innerHTML = layer.drawn = drawn
    if (!layer.isConnected) map()?.append(layer)
    for (const button of buttons) button.disabled = corners.length < button.needs
    requestAnimationFrame(draw)
  }
  draw()
}
