{# Each {{ value }} becomes a Typst string or number literal, so use it where Typst expects code. #}
{% set body %}
{% if pages.alone %}
{% set panel = panels(pages.alone)[0] %}
{% set width = [panel.widths | sum + 2 * panel.padding * panel.columns | length, 50] | max %}
#set page(width: calc.min({{ width }} * 0.47 * 9pt, 168mm) + 6mm, height: auto, margin: 3mm, footer: none)
{% else %}
{{ blocks.title() }}
{% endif %}

{% for section in document.sections %}
{% if section.title %}
#heading({{ section.title | plain }})
{% endif %}

{% for block in section.blocks %}
{{ blocks[block | kind](block) }}
{% endfor %}
{% endfor %}
{% endset %}
#let ink = rgb({{ palette.INK }})
#let muted = rgb({{ palette.MUTED }})
#let hairline = 0.5pt + rgb({{ palette.RULE }})
#let accent = rgb({{ setup.accent }})
#let wash = rgb({{ palette.WASH }})
#let digit = 0.47em
#let font-width = 1
#let known(size) = size

#set document(title: {{ document.title | plain }}, author: {{ setup.author }})
#set text(
  font: ("Libertinus Serif", {% for font in language.fonts %}{{ font }}, {% endfor %}),
  size: 10.5pt, fill: ink, lang: {{ language.code }}, ligatures: false, number-type: "lining",
)
#set page(
  paper: {{ "us-letter" if setup.paper == "letter" else setup.paper }},
  margin: (x: 21mm, top: 20mm, bottom: 22mm),
  footer: [{{ blocks.footer() }}],
)
#set par(leading: 0.6em, spacing: 1.1em)
#set list(indent: 0.6em, spacing: 0.7em)
#set heading(numbering: "1.1")
#show heading: set text(13pt, accent)
#show heading.where(level: 2): set text(11pt)
#show heading: set block(above: 1.7em, below: 0.8em)
{% if setup.templates or has_long_word(body) %}
// A long name may break after an underscore or, in a long part, anywhere. A hash fits a line.
#let is-long(part) = part.clusters().len() > 12 and not part.contains(regex("^[0-9a-f]{64}\\W?$"))
#show regex("[^\\s\u{a0}\u{2e80}-\u{ffef}]{28,}"): word => word.text.split("_").map(
  part => if is-long(part) { part.clusters().join(box()) } else { part },
).join("_" + box())
{% endif %}

#let note(body) = block(above: 0.7em, text(8.5pt, muted, body))
#let caption(label, body) = text(9.5pt, if label != "" { strong(label) + " " } + body)
#let over-text(name) = table.cell(inset: (y: 0.55em), align: bottom + left, text(weight: "bold", name))
#let over-numbers(name) = table.cell(inset: (y: 0.55em, left: 0pt), align: bottom + right, text(weight: "bold", name))
#let decimal(head, tail, width) = box(head + box(width: width, align(left, tail)))

{{ blocks.style() }}
{{ body }}
