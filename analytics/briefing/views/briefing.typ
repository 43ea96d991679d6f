// Sets what layout.py gives. Its strings are never read as markup.
#let pages = json(bytes(sys.inputs.pages))
#let (ink, gray, rule, navy) = ("#1d2330", "#525a68", "#c9ced6", "#27364b").map(rgb)
#let small(body) = text(size: 7.5pt, fill: gray, body)
#let picture(svg, ..size) = image(bytes(svg), format: "svg", ..size)
#let aside(body, edge, fill) = block(
  width: 100%, inset: (x: 7pt, y: 5pt), stroke: (left: 2pt + rgb(edge)), fill: rgb(fill), body,
)
#let note(body) = if body != "" { aside(body, "#0b62a4", "#f1f6fb") }

#set document(title: pages.title, author: pages.agency)
#set text(
  font: ("Liberation Sans", "Arial", "Helvetica", "DejaVu Sans", "Noto Sans"),
  size: if pages.compact { 8.5pt } else { 9.5pt }, fill: ink,
)
#set par(spacing: 0.8em, leading: 0.55em)
#set block(spacing: 0.8em)
#set page(
  paper: pages.paper,
  margin: (x: 13mm, top: 15mm, bottom: 16mm),
  header: align(center, text(size: 8pt, fill: rgb("#a32a06"), upper(pages.handling))),
  footer: small(grid(
    columns: (1fr, auto), gutter: 1em,
    box(height: 1em, clip: true, pages.title),
    context [Page #counter(page).display("1 of 1", both: true)],
  )),
)
// A long word may break anywhere, or it would run over its cell or off the page.
#show regex("\S{28,}"): word => word.text.clusters().map(box).join()
#show heading: set block(above: 1.5em, below: 0.8em)
#show heading: set text(size: 12pt)

#let swatch(shape, color) = box(baseline: -0.5pt, (
  dot: circle(radius: 3pt, fill: color),
  line: rect(width: 12pt, height: 2pt, fill: color),
  dashes: pad(bottom: 2pt, line(length: 12pt, stroke: (paint: color, dash: "dashed"))),
  outline: square(size: 6pt, stroke: 1.2pt + color),
  patch: rect(width: 11pt, height: 6pt, fill: color),
).at(shape))

#let legend(map) = text(size: 7.5pt, (
  ..map.legend.map(entry => (
    ..if entry.title != "" { (strong(entry.title),) },
    ..entry.swatches.map(((color, label)) => box[#swatch(entry.shape, rgb(color)) #label]),
  ).join(h(6pt, weak: true) + sym.zws)),
  ..map.credits.map(small),
).join(h(14pt, weak: true) + sym.zws))

#let cell(value, mark, level, column) = {
  let (color, fill) = pages.colors.at(mark, default: ("", ""))
  let total = level in (0, 1)
  let body = text(
    fill: if color == "" { ink } else { rgb(color) },
    weight: if fill != "" or (total and mark == "") { "bold" } else { "regular" },
    value,
  )
  table.cell(
    breakable: value.len() > 500,
    fill: if fill != "" { rgb(fill) } else if total { rgb(pages.fills.at(level)) },
    if level == 2 and not column.number { pad(left: 0.6em, body) } else { body },
  )
}

// As a browser does: each column gets its longest word, then its longest cell as far as there is room.
#let figures(part) = layout(room => {
  let (columns, gap) = (part.columns, 3pt)
  let needs(texts) = calc.max(..texts.map(each => measure(text(size: 8.5pt, weight: "bold", each)).width))
  let least = columns.map(column => needs(column.words) + 2 * gap + if column.number { 1pt } else { 6pt })
  let most = columns.zip(least).map(((column, own)) => calc.max(own, needs((column.longest,)) + 2 * gap + 6pt))
  // Rather smaller letters than names on several lines.
  let wanted = least.zip(most).map(((low, high)) => calc.max(low, calc.min(high, 110pt)))
  let scale = calc.min(1, room.width / least.sum(), calc.max(room.width / wanted.sum(), 0.76))
  let spare = room.width / scale - least.sum()
  let share = calc.min(1, spare / calc.max(most.sum() - least.sum(), 1pt))
  let head(body, ..more) = table.cell(fill: navy, ..more, text(fill: white, weight: "bold", body))
  set text(size: 8.5pt * scale)
  table(
    columns: least.zip(most).map(((low, high)) => (low + share * (high - low)).pt() * 1fr),
    inset: (at, _) => (x: gap * scale, y: 3.2pt, left: if at > 0 and not columns.at(at).number { 2 * gap } else { gap } * scale),
    align: (at, _) => if columns.at(at).number { right } else { left },
    stroke: (at, _) => (bottom: 0.4pt + rule, left: if columns.at(at).edge { 0.6pt + gray }),
    table.header(
      ..part.bands.map(((band, span)) => head(band, colspan: span, align: center)),
      ..columns.map(column => head(column.header, align: bottom + if column.number { right } else { left })),
    ),
    ..part.rows.map(row => row.cells.zip(columns).map(
      (((value, mark), column)) => cell(value, mark, row.level, column),
    )).flatten(),
  )
})

#grid(
  columns: (1fr, auto), align: horizon, gutter: 1em,
  {
    if pages.agency != "" { par(text(size: 11pt, weight: "bold", fill: gray, pages.agency)) }
    text(size: if pages.compact { 16pt } else { 20pt }, weight: "bold", pages.title)
    parbreak()
    small(pages.prepared)
  },
  if pages.logo != "" {
    let tag = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 3 1'>"
    picture(tag + "<image width='3' height='1' preserveAspectRatio='xMaxYMid' href='" + pages.logo + "'/></svg>", height: 17mm)
  },
)
#line(length: 100%, stroke: 1.5pt + navy)
#note(pages.note)

#for section in pages.sections {
  let pictures = section.charts.map(svg => layout(room => {
    let size = measure(picture(svg))
    picture(svg, width: calc.min(room.width, size.width, size.width * (215mm / size.height)))
  }))
  if section.map != none {
    let map = rect(inset: 0pt, stroke: 0.5pt + rule, picture(section.map.svg, width: 100%))
    pictures.insert(0, map + block(above: 5pt, legend(section.map)))
  }
  let follows = pictures.len() + section.tables.len() > 0
  let is_long = section.note.len() + 100 * section.points.len() > 1500 or section.note.split("\n").len() > 15
  block(sticky: follows, breakable: is_long, above: 1.6em, {
    heading(section.title + if section.selection != "" {
      text(size: 9.5pt, weight: "regular", fill: gray, ": " + section.selection)
    })
    text(size: 1.1em, section.sentence)
    if section.points.len() > 0 { list(..section.points) }
    note(section.note)
    for warning in section.warnings { aside(warning, "#b58900", "#fdf7e3") }
    if section.figures.len() > 0 {
      v(3pt)
      par(leading: 0.8em, section.figures.map(
        ((label, value)) => box(stack(spacing: 4pt, label, text(size: 15pt, weight: "bold", value))),
      ).join(h(2.5em, weak: true) + sym.zws))
    }
  })
  for each in pictures { block(breakable: false, each) }
  // A table that fits on a third of a page stays in one piece.
  for part in section.tables { block(breakable: part.rows.len() > 14, figures(part)) }
  if section.small != "" { block(small(section.small)) }
}

#if pages.appendix.len() > 0 {
  block(above: 1.6em, breakable: pages.appendix.len() > 10, {
    heading[Appendix: methods and settings]
    for (title, notes) in pages.appendix { par(small[#strong(title + ":") #notes]) }
  })
}
