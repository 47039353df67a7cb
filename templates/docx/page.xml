<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"
  xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"
  xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"
  xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing"
  xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"
  xmlns:pic="http://schemas.openxmlformats.org/drawingml/2006/picture">
<w:body>
{% if not pages.alone %}
{{ blocks.title() }}
{% endif %}
{% for section in document.sections %}
{% if section.title %}
{{ blocks.line("Heading1", section.title) }}
{% endif %}
{% for block in section.blocks %}
{{ blocks[block | kind](block) }}
{% endfor %}
{% endfor %}
{# Lengths are in twentieths of a point. #}
<w:sectPr>
<w:footerReference w:type="default" r:id="{{ footer_id }}"/>
<w:pgSz {% if setup.paper == "letter" %}w:w="12240" w:h="15840"{% else %}w:w="11906" w:h="16838"{% endif %}/>
<w:pgMar w:top="1134" w:right="1190" w:bottom="1304" w:left="1190" w:header="567" w:footer="624" w:gutter="0"/>
</w:sectPr>
</w:body>
</w:document>
