{# One macro for each kind of block. #}
{% macro title() %}
#block(width: 100%, inset: (bottom: 0.8em), stroke: (bottom: 1.2pt + accent), {
  {% if setup.logo %}
  block(below: 1.4em, image({{ files[setup.logo] }}, width: {{ setup.logo.width }}in))
  {% endif %}
  block(text(19pt, accent, weight: "bold", {{ document.title | plain }}))
  block(above: 1em, {{ document.subtitle | plain }})
  {% if setup.author %}
  block(above: 0.7em, {{ setup.author }})
  {% endif %}
  note({{ document.byline | plain }})
})
{% endmacro %}

{# What a letterhead changes: the foot of each page, and any set and show rules. #}
{% macro footer() %}
#context align(center, text(9pt, muted, counter(page).display("1 / 1", both: true)))
{% endmacro %}

{% macro style() %}{% endmacro %}

{% macro heading(block) %}
#heading(level: 2, {{ block.text | plain }})
{% endmacro %}

{% macro paragraph(block) %}
{% if block.role == "note" %}
#block(sticky: {{ block in document.sections[-1].blocks[-3:-1] }}, note({{ block.text | plain }}))
{% else %}
#block(sticky: {{ block.role == "lead" }}, par({{ block.text | plain }}))
{% endif %}
{% endmacro %}

{# Its last items stay with what follows, so that a closing note is never alone on a page. #}
{% macro bullets(block) %}
{% if block.items[:-2] %}
#block(below: 0.7em, list({% for item in block.items[:-2] %}{{ item | plain }}, {% endfor %}))
{% endif %}
#block(
  sticky: true, breakable: false, above: {{ 0.7 if block.items[:-2] else 1.1 }}em,
  list({% for item in block.items[-2:] %}{{ item | plain }}, {% endfor %}),
)
{% endmacro %}

{% macro relation(block) %}
#block(width: 100%, inset: (x: 1.5em, y: 0.2em), align(center, par(leading: 0.75em, (
  {% for term in block.terms %}
  box({{ term | plain }}),
  {% endfor %}
  {% if block.remark %}
  h(1em) + box(text(9pt, muted, {{ block.remark | plain }})),
  {% endif %}
).join(" "))))
{% endmacro %}

{% macro maths(node) -%}
{% if node.kind in ("variable", "operator") -%}
#symbol({{ node.text }})
{%- elif node.kind == "word" -%}
op({{ node.text }})
{%- elif node.kind == "digits" -%}
{{ node.text }}
{%- elif node.kind == "row" -%}
{% for part in node.parts %}{{ blocks.maths(part) }} {% endfor %}
{%- elif node.kind == "hat" -%}
hat({{ blocks.maths(node.parts[0]) }} )
{%- elif node.kind == "norm" -%}
norm({{ blocks.maths(node.parts[0]) }} )
{%- elif node.kind == "fraction" -%}
frac({{ blocks.maths(node.parts[0]) }} , {{ blocks.maths(node.parts[1]) }} )
{%- else -%}
attach({{ blocks.maths(node.parts[0]) }} , {% if node.kind == "sub" %}b{% else %}t{% endif %}: {{ blocks.maths(node.parts[1]) }} )
{%- endif %}
{%- endmacro %}

{% macro equation(block) %}
#math.equation(block: true, alt: {{ block.alt }}, ${% for part in block.parts %}{{ blocks.maths(part) }} {% if not loop.last %}wide {% endif %}{% endfor %}$.body)
{% endmacro %}

{% macro facts(block) %}
#block(stroke: (y: hairline), inset: (y: 0.8em), breakable: false, grid(
  columns: {{ block.items | length }} * (1fr,), align: center, row-gutter: 0.7em,
  {% for label, _ in block.items %}text(9pt, muted, {{ label | plain }}), {% endfor +%}
  {% for _, value in block.items %}text(14pt, {{ value | plain }}), {% endfor +%}
))
{% endmacro %}

{% macro card(block) %}
#block(fill: wash, inset: (x: 1em, top: 1em, bottom: 0.4em), radius: 3pt, width: 100%, above: 1.3em, {
  block(sticky: true, below: 0.7em, strong({{ block.title }}))
  set text(10pt)
  set grid.cell(breakable: false)
  grid(
    columns: (auto, 1fr), inset: (x, _) => (y: 0.6em, right: (1.2em, 0em).at(x)), stroke: (top: hairline),
    {% for callout in block.callouts %}
    text(rgb({{ palette.TONES[callout.tone] }}), weight: "bold", {{ callout.badge }}),
    strong({{ callout.opening | plain }}) + " " + {{ callout.text | plain }},
    {% endfor %}
  )
})
{% endmacro %}

{# A short table stays whole. Measuring cells doubles Typst's time, so in our own font it is told their sizes. #}
{% macro table(block) %}
{% for panel in panels(block) %}
#block(width: 100%, above: 1.5em, below: 1.5em, breakable: {{ block.rows | length > 20 }}, {% if setup.templates %}context {% endif %}{
  {% if setup.templates %}
  let known(size) = if (text.font,).flatten().first() == "libertinus serif" { size } else { auto }
  {# A wider font is made smaller if the table would not fit. #}
  let font-width = calc.max(measure(text(100pt, number-width: "tabular", "0")).width / 47pt, 1)
  let digit = font-width * digit
  {% endif %}
  let size = {{ 8 if panel.is_small else 9 }}pt
  let size = size * calc.min(calc.max(112 * 9pt / size / {{ panel.widths | sum + 2 * panel.padding * panel.columns | length }}, 1) / font-width, 1)
  {% if loop.first %}
  block(sticky: true, below: 0.7em, caption({{ pages.label(block) }}, {{ block.caption | plain }}))
  {% else %}
  block(sticky: true, below: 0.7em, caption({{ pages.label(block, true) }}, ""))
  {% endif %}
  text(size, number-width: "tabular", table(
    columns: {{ widths(panel) }},
    {% if not panel.may_wrap %}
    rows: (auto, known(1.378em)),
    {% endif %}
    align: ({% for column in panel.columns %}{% if column.numeric %}right{% else %}left{% endif %}, {% endfor %}),
    stroke: none, inset: (x: {{ panel.padding }} * digit, y: 0.36em),
    table.header(
      table.hline(stroke: 0.8pt + ink),
      {% for column in panel.columns %}{% if column.numeric %}over-numbers{% else %}over-text{% endif %}({{ column.header }}), {% endfor +%}
      table.hline(stroke: 0.4pt + ink),
    ),
    {{ cells(panel) }}
    table.hline(stroke: 0.8pt + ink),
  ))
  {% if loop.last and block.note %}
  note({{ block.note | plain }})
  {% endif %}
})
{% endfor %}
{% endmacro %}

{# A figure may break between its rows, and each part then has the caption. #}
{% macro figure(block) %}
#block(width: 100%, above: 1.5em, below: 1.5em, breakable: {{ block.plots | length > 2 }}, {
  {% if block.plots | length > 2 %}
  let start = label({{ "figure-" ~ pages.numbers[block] }})
  let name = context if here().page() > locate(start).page() { {{ pages.label(block, true) }} } else { {{ pages.label(block) }} }
  {% else %}
  let name = {{ pages.label(block) }}
  {% endif %}
  set grid.cell(breakable: false)
  grid(
    columns: {{ [block.plots | length, 2] | min }} * (1fr,), column-gutter: 0.8em, row-gutter: 0.7em, align: center,
    {% for plot in block.plots %}
    {% if loop.first and loop.length > 2 %}[#metadata(none)#start] + {% endif %}image({{ files[pages.drawings[plot]] }}, width: {{ pages.drawings[plot].width }}in, alt: {{ plot.alt | plain }}),
    {% endfor %}
    grid.footer(grid.cell(
      x: 0, colspan: {{ [block.plots | length, 2] | min }}, align: left,
      caption({% if pages.alone %}""{% else %}name{% endif %}, {{ block.caption | plain }}),
    )),
  )
})
{% endmacro %}
