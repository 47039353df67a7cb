{# One macro for each kind of block. #}
{% macro heading(block) %}
#heading(level: 2, {{ block.text | plain }})
{% endmacro %}

{% macro paragraph(block) %}
{% if block.role == "note" %}
#block(note({{ block.text | plain }}))
{% else %}
#block(sticky: {{ block.role == "lead" }}, par({{ block.text | plain }}))
{% endif %}
{% endmacro %}

{% macro bullets(block) %}
#list({% for item in block.items %}{{ item | plain }}, {% endfor %})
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
{% for part in node.parts %}{{ maths(part) }} {% endfor %}
{%- elif node.kind == "hat" -%}
hat({{ maths(node.parts[0]) }} )
{%- elif node.kind == "norm" -%}
norm({{ maths(node.parts[0]) }} )
{%- elif node.kind == "fraction" -%}
frac({{ maths(node.parts[0]) }} , {{ maths(node.parts[1]) }} )
{%- else -%}
attach({{ maths(node.parts[0]) }} , {% if node.kind == "sub" %}b{% else %}t{% endif %}: {{ maths(node.parts[1]) }} )
{%- endif %}
{%- endmacro %}

{% macro equation(block) %}
#math.equation(block: true, alt: {{ block.alt }}, ${% for part in block.parts %}{{ maths(part) }} {% if not loop.last %}wide {% endif %}{% endfor %}$.body)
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
    columns: (5.2em, 1fr), inset: (y: 0.6em), stroke: (top: hairline),
    {% for callout in block.callouts %}
    text(rgb({{ palette.TONES[callout.tone] }}), weight: "bold", {{ callout.badge }}),
    strong({{ callout.title | plain ~ "." }}) + " " + {{ callout.text | plain }},
    {% endfor %}
  )
})
{% endmacro %}

{% macro cell(column, content) -%}
{% if content.fill %}table.cell(fill: rgb({{ content.fill }}), {% endif %}
{% if content.is_number and column.is_ragged -%}
decimal({{ content.head }}, {{ content.tail }}, {{ column.tail_width }})
{%- elif content.link -%}
link({{ content.link }}, underline({{ content.head }}))
{%- else -%}
{{ content.head ~ content.tail }}
{%- endif %}
{% if content.fill %}){% endif %}
{%- endmacro %}

{# A short table stays whole. In a tight one, text shares the room that the numbers leave. #}
{% macro table(block) %}
{% for panel in panels(block) %}
#block(width: 100%, above: 1.5em, below: 1.5em, breakable: {{ block.rows | length > 20 }}, {
  {% if loop.first %}
  block(sticky: true, below: 0.7em, caption({{ "Table %d." % pages.numbers[block] }}, {{ block.caption | plain }}))
  {% else %}
  block(sticky: true, below: 0.7em, caption({{ "Table %d, continued." % pages.numbers[block] }}, ""))
  {% endif %}
  text(9pt, number-width: "tabular", table(
    columns: ({% for column in panel.columns %}{% if not panel.is_tight %}auto{% elif column.numeric %}{{ column.least_width + 2 * panel.padding }} * digit{% else %}{{ column.least_width }}fr{% endif %}, {% endfor %}),
    align: ({% for column in panel.columns %}{% if column.numeric %}right{% else %}left{% endif %}, {% endfor %}),
    stroke: none, inset: (x: {{ panel.padding }} * digit, y: 0.36em),
    table.header(
      table.hline(stroke: 0.8pt + ink),
      {% for column in panel.columns %}table.cell(inset: (y: 0.55em), align(bottom, strong({{ column.header }}))), {% endfor +%}
      table.hline(stroke: 0.4pt + ink),
    ),
    {% for row in panel.rows %}
    {% for column, content in row %}{{ cell(column, content) }}, {% endfor +%}
    {% endfor %}
    table.hline(stroke: 0.8pt + ink),
  ))
  {% if loop.last and block.notes | select | list %}
  note({{ block.notes | select | map("plain") | join(" ") }})
  {% endif %}
})
{% endfor %}
{% endmacro %}

{# Only a figure that would leave most of a page blank (in inches) is split, and its last row keeps the caption. #}
{% macro figure(block) %}
{% set tall = namespace(height=0) %}
{% for row in block.plots | batch(2) %}
{% set tall.height = tall.height + [pages.drawings[row[0]].height, pages.drawings[row[-1]].height] | max %}
{% endfor %}
#block(width: 100%, above: 1.5em, below: 1.5em, breakable: {{ tall.height > 6 }}, {
  {% for row in block.plots | batch(2) %}
  block(width: 100%, sticky: {{ loop.last }}, breakable: false, spacing: 0.7em, align(center, grid(
    columns: {{ [block.plots | length, 2] | min }} * (1fr,), gutter: 0.8em,
    {% for plot in row %}
    image({{ files[plot] }}, width: {{ pages.drawings[plot].width }}in, alt: {{ plot.alt | plain }}),
    {% endfor %}
  )))
  {% endfor %}
  block(above: 0.7em, breakable: false, caption({{ "Figure %d." % pages.numbers[block] }}, {{ block.caption | plain }}))
})
{% endmacro %}
