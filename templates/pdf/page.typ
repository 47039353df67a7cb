{# Each {{ value }} becomes a Typst string or number literal, so use it where Typst expects code. #}
{% import "pdf/blocks.typ" as blocks with context %}
{% set document = pages.document %}
#let ink = rgb({{ palette.INK }})
#let muted = rgb({{ palette.MUTED }})
#let hairline = 0.5pt + rgb({{ palette.RULE }})
#let accent = rgb({{ palette.ACCENT }})
#let wash = rgb({{ palette.WASH }})
#let digit = 0.47em

#set document(title: {{ document.title | plain }})
#set text(
  font: "Libertinus Serif",
  size: 10.5pt, fill: ink, lang: "en", ligatures: false, number-type: "lining",
)
#set page(
  paper: {{ "us-letter" if paper == "letter" else paper }},
  margin: (x: 21mm, top: 20mm, bottom: 22mm),
  footer: context align(center, text(9pt, muted, counter(page).display("1 / 1", both: true))),
)
#set par(leading: 0.6em, spacing: 1.1em)
#set list(indent: 0.6em, spacing: 0.7em)
#set heading(numbering: "1.1")
#show heading: set text(13pt, accent)
#show heading.where(level: 2): set text(11pt)
#show heading: set block(above: 1.7em, below: 0.8em)
// A long name with no spaces may break anywhere, rather than run off the page.
#show regex("[^\\s\u{a0}]{28,}"): word => word.text.clusters().join(box())

#let note(body) = block(above: 0.7em, text(8.5pt, muted, body))
#let caption(label, body) = text(9.5pt, strong(label) + " " + body)
#let decimal(head, tail, width) = box(head + box(width: width * digit, align(left, box(width: 30em, tail))))

#block(width: 100%, inset: (bottom: 0.8em), stroke: (bottom: 1.2pt + accent), {
  block(text(19pt, accent, weight: "bold", {{ document.title | plain }}))
  block(above: 1em, {{ document.subtitle | plain }})
  note({{ document.byline | plain }})
})

{% for section in document.sections %}
#heading({{ section.title | plain }})

{% for block in section.blocks %}
{{ blocks[block | kind](block) }}
{% endfor %}
{% endfor %}
