{# One macro for each kind of block. Their looks are in styles.xml. #}
{% macro run(text, style=none) -%}
<w:r>{% if style %}<w:rPr><w:rStyle w:val="{{ style }}"/></w:rPr>{% endif %}<w:t xml:space="preserve">{{ text | plain }}</w:t></w:r>
{%- endmacro %}

{% macro line(style, text) %}
<w:p><w:pPr><w:pStyle w:val="{{ style }}"/></w:pPr>{{ blocks.run(text) }}</w:p>
{% endmacro %}

{# Word joins two tables that touch, and sets text hard against one. #}
{% macro gap() %}
<w:p><w:pPr><w:spacing w:after="0" w:line="140" w:lineRule="exact"/></w:pPr></w:p>
{% endmacro %}

{% macro picture(name, image) %}
{% set drawn, number, relation = image %}
{% set scale = 914400 * [1, 8.6 / drawn.height] | min %}
{% set size %}cx="{{ (drawn.width * scale) | int }}" cy="{{ (drawn.height * scale) | int }}"{% endset %}
<w:r><w:drawing><wp:inline distT="0" distB="0" distL="0" distR="0"><wp:extent {{ size }}/><wp:docPr id="{{ number }}" name="{{ name }}" descr="{{ drawn.alt | plain }}"/>
<a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/picture"><pic:pic>
<pic:nvPicPr><pic:cNvPr id="0" name="{{ name }}.png"/><pic:cNvPicPr/></pic:nvPicPr>
<pic:blipFill><a:blip r:embed="{{ relation }}"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>
<pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext {{ size }}/></a:xfrm><a:prstGeom prst="rect"/></pic:spPr>
</pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r>
{% endmacro %}

{% macro title() %}
{% if setup.logo %}
<w:p>{{ blocks.picture("logo", images["logo"][0]) }}</w:p>
{% endif %}
{{ blocks.line("Title", document.title) }}
{{ blocks.line("Subtitle", document.subtitle) }}
{% if setup.author %}
{{ blocks.line("Subtitle", setup.author) }}
{% endif %}
{{ blocks.line("Byline", document.byline) }}
{% endmacro %}

{% macro footer() %}
<w:p><w:pPr><w:pStyle w:val="Footer"/></w:pPr><w:fldSimple w:instr="PAGE">{{ blocks.run("1") }}</w:fldSimple></w:p>
{% endmacro %}

{% macro heading(block) %}
{{ blocks.line("Heading2", block.text) }}
{% endmacro %}

{% macro paragraph(block) %}
{{ blocks.line({"body": "Normal", "lead": "Lead", "note": "Note"}[block.role], block.text) }}
{% endmacro %}

{% macro bullets(block) %}
{% for item in block.items %}
{{ blocks.line("ListBullet", item) }}
{% endfor %}
{% endmacro %}

{% macro relation(block) %}
<w:p><w:pPr><w:pStyle w:val="Equation"/></w:pPr>
{% for term in block.terms | map("plain") %}
{{ blocks.run((term | replace(" ", "\xa0") if term | length < 40 else term) ~ " ") }}
{% endfor %}
{% if block.remark %}
{{ blocks.run(" (" ~ block.remark | plain ~ ")") }}
{% endif %}
</w:p>
{% endmacro %}

{% macro maths(node) -%}
{% set parts = {"sub": ("sSub", "e", "sub"), "sup": ("sSup", "e", "sup"), "fraction": ("f", "num", "den")} %}
{% if node.kind == "row" -%}
{% for part in node.parts %}{{ blocks.maths(part) }}{% endfor %}
{%- elif node.kind == "hat" -%}
<m:acc><m:accPr><m:chr m:val="&#x302;"/></m:accPr><m:e>{{ blocks.maths(node.parts[0]) }}</m:e></m:acc>
{%- elif node.kind == "norm" -%}
<m:d><m:dPr><m:begChr m:val="‖"/><m:endChr m:val="‖"/></m:dPr><m:e>{{ blocks.maths(node.parts[0]) }}</m:e></m:d>
{%- elif node.kind in parts -%}
{% set whole, first, second = parts[node.kind] %}
<m:{{ whole }}><m:{{ first }}>{{ blocks.maths(node.parts[0]) }}</m:{{ first }}><m:{{ second }}>{{ blocks.maths(node.parts[1]) }}</m:{{ second }}></m:{{ whole }}>
{%- else -%}
{# As ordinary text, a sign needs no operands, which LibreOffice would otherwise ask for. #}
{% set is_text = node.kind == "word" or node.text in "∑⊤" %}
<m:r>{% if is_text %}<m:rPr><m:nor/></m:rPr>{% endif %}<w:rPr><w:rFonts w:ascii="Cambria Math" w:hAnsi="Cambria Math"/></w:rPr><m:t>{{ node.text }}</m:t></m:r>
{%- endif %}
{%- endmacro %}

{% macro equation(block) %}
{% for part in block.parts %}
<w:p><w:pPr><w:pStyle w:val="Equation"/></w:pPr><m:oMathPara><m:oMath>{{ blocks.maths(part) }}</m:oMath></m:oMathPara></w:p>
{% endfor %}
{% endmacro %}

{% macro facts(block) %}
<w:tbl><w:tblPr><w:tblStyle w:val="Facts"/><w:tblW w:w="5000" w:type="pct"/></w:tblPr>
<w:tblGrid>{% for _ in block.items %}<w:gridCol w:w="{{ 9520 // block.items | length }}"/>{% endfor %}</w:tblGrid>
<w:tr>{% for label, _ in block.items %}<w:tc>{{ blocks.line("FactLabel", label) }}</w:tc>{% endfor %}</w:tr>
<w:tr>{% for _, value in block.items %}<w:tc>{{ blocks.line("Fact", value) }}</w:tc>{% endfor %}</w:tr>
</w:tbl>
{{ blocks.gap() }}
{% endmacro %}

{% macro card(block) %}
{{ blocks.line("CheckTitle", block.title) }}
{% for callout in block.callouts %}
<w:p><w:pPr><w:pStyle w:val="Check"/></w:pPr>
<w:r><w:rPr><w:b/><w:color w:val="{{ palette.TONES[callout.tone][1:] }}"/></w:rPr><w:t>{{ callout.badge }}</w:t><w:tab/></w:r>
{{ blocks.run(callout.opening, "Strong") }}{{ blocks.run(" " ~ callout.text | plain) }}
</w:p>
{% endfor %}
{% endmacro %}

{# The number is a field, so Word counts on when a table is pasted elsewhere. #}
{% macro caption(block, continued=false) %}
{% set noun = pages.words[block | kind] %}
<w:p><w:pPr><w:pStyle w:val="Caption"/>{% if block | kind == "table" %}<w:keepNext/>{% endif %}</w:pPr>
{{ blocks.run(noun ~ " ", "Strong") }}
<w:fldSimple w:instr="SEQ {{ noun }} {% if continued %}\c {% endif %}\* ARABIC">{{ blocks.run(pages.numbers[block] | string, "Strong") }}</w:fldSimple>
{{ blocks.run(". ", "Strong") }}{{ blocks.run(pages.words.continued if continued else block.caption) }}
</w:p>
{% endmacro %}

{# A digit is about `digit` twentieths of a point. An indent on the right lines up the decimal points. #}
{% macro cell(column, content, keep, style, digit) %}
<w:tc>{% if content.fill %}<w:tcPr><w:shd w:val="clear" w:color="auto" w:fill="{{ content.fill[1:] }}"/></w:tcPr>{% endif %}
<w:p><w:pPr><w:pStyle w:val="{{ style }}"/>{% if keep %}<w:keepNext/>{% endif %}
{% if content.is_number %}<w:ind w:right="{{ ((digit + 4) * (column.tail_width - width_of(content.tail))) | int }}"/>{% endif %}
{% if column.numeric %}<w:jc w:val="right"/>{% endif %}</w:pPr>
{% if content.link %}
<w:hyperlink r:id="{{ link(content.link) }}">{{ blocks.run(content.head, "Hyperlink") }}</w:hyperlink>
{% else %}
<w:r><w:t>{{ content.head ~ content.tail }}</w:t></w:r>
{% endif %}
</w:p></w:tc>
{% endmacro %}

{# A short table stays whole. Widths are estimated on the wide side. #}
{% macro table(block) %}
{% for panel in panels(block) %}
{% set style, digit = ("TableSmall", 76) if panel.is_small else ("TableText", 86) %}
{% set padding, rows = (digit * panel.padding) | int, panel.rows %}
{% set tied = panel.tied %}
{% set widths = [] %}
{% for width in panel.widths %}{% set _ = widths.append((digit * width) | int + 2 * padding) %}{% endfor %}
{{ blocks.caption(block, not loop.first) }}
<w:tbl><w:tblPr><w:tblStyle w:val="ThreeRules"/><w:tblW w:w="{{ widths | sum }}" w:type="dxa"/><w:tblLayout w:type="fixed"/>
<w:tblCellMar><w:left w:w="{{ padding - 35 }}" w:type="dxa"/><w:right w:w="{{ padding - 35 }}" w:type="dxa"/></w:tblCellMar></w:tblPr>
<w:tblGrid>{% for width in widths %}<w:gridCol w:w="{{ width }}"/>{% endfor %}</w:tblGrid>
<w:tr><w:trPr><w:cantSplit/><w:tblHeader/></w:trPr>
{% for column in panel.columns %}
<w:tc><w:tcPr><w:tcW w:w="{{ widths[loop.index0] }}" w:type="dxa"/><w:tcBorders><w:bottom w:val="single" w:sz="4" w:color="auto"/></w:tcBorders><w:vAlign w:val="bottom"/></w:tcPr>
<w:p><w:pPr><w:pStyle w:val="{{ style }}"/><w:keepNext/>{% if column.numeric %}<w:jc w:val="right"/>{% endif %}</w:pPr>{{ blocks.run(column.header, "Strong") }}</w:p></w:tc>
{% endfor %}
</w:tr>
{% for row in rows %}
{% set keep = (block.note if loop.last else rows | length <= 20 or loop.index0 in tied) %}
<w:tr><w:trPr><w:cantSplit/></w:trPr>{% for column, content in row %}{{ blocks.cell(column, content, keep, style, digit) }}{% endfor %}</w:tr>
{% endfor %}
</w:tbl>
{% endfor %}
{{ blocks.line("Note", block.note) if block.note else blocks.gap() }}
{% endmacro %}

{# Its rows are lines of one paragraph, which LibreOffice too keeps together. #}
{% macro figure(block) %}
<w:p><w:pPr><w:pStyle w:val="Figure"/></w:pPr>
{% for image in images[block] %}
{% if not loop.first %}<w:r><w:br/></w:r>{% endif %}{{ blocks.picture(pages.names[block], image) }}
{% endfor %}
</w:p>
{{ blocks.caption(block) }}
{% endmacro %}
