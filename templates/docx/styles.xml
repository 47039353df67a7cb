{# Sizes are in half points, and other lengths in twentieths of a point. #}
{% set accent, muted, rule = setup.accent[1:], palette.MUTED[1:], palette.RULE[1:] %}
{% macro style(id, name, size, colour=none, bold=false) %}
<w:style w:type="paragraph" w:styleId="{{ id }}"><w:name w:val="{{ name }}"/><w:basedOn w:val="Normal"/><w:next w:val="Normal"/><w:qFormat/>
<w:pPr>{{ caller() }}</w:pPr>
<w:rPr>{% if bold %}<w:b/>{% endif %}{% if colour %}<w:color w:val="{{ colour }}"/>{% endif %}<w:sz w:val="{{ size }}"/></w:rPr>
</w:style>
{% endmacro %}
<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
<w:docDefaults>
<w:rPrDefault><w:rPr><w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman" w:eastAsia="SimSun" w:cs="Times New Roman"/><w:sz w:val="21"/><w:lang w:val="{{ language.tag }}" w:eastAsia="zh-CN"/></w:rPr></w:rPrDefault>
<w:pPrDefault><w:pPr><w:spacing w:after="120"/></w:pPr></w:pPrDefault>
</w:docDefaults>
<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/><w:pPr><w:widowControl/></w:pPr></w:style>
{% call style("Title", "Title", 38, accent, true) %}<w:keepNext/>{% endcall %}
{% call style("Subtitle", "Subtitle", 21) %}<w:spacing w:after="40"/>{% endcall %}
{% call style("Byline", "Byline", 17, muted) %}<w:pBdr><w:bottom w:val="single" w:sz="10" w:space="6" w:color="{{ accent }}"/></w:pBdr>{% endcall %}
{% call style("Heading1", "heading 1", 26, accent, true) %}<w:keepNext/><w:numPr><w:numId w:val="2"/></w:numPr><w:spacing w:before="320" w:after="120"/><w:outlineLvl w:val="0"/>{% endcall %}
{% call style("Heading2", "heading 2", 22, accent, true) %}<w:keepNext/><w:numPr><w:ilvl w:val="1"/><w:numId w:val="2"/></w:numPr><w:spacing w:before="240" w:after="100"/><w:outlineLvl w:val="1"/>{% endcall %}
{% call style("Lead", "Lead", 21) %}<w:keepNext/>{% endcall %}
{% call style("Note", "Note", 17, muted) %}<w:spacing w:before="80" w:after="160"/>{% endcall %}
{% call style("Caption", "caption", 19) %}<w:keepLines/><w:spacing w:before="160" w:after="100"/>{% endcall %}
{% call style("ListBullet", "List Bullet", 21) %}<w:numPr><w:numId w:val="1"/></w:numPr><w:spacing w:after="60"/>{% endcall %}
{% call style("Equation", "Equation", 21) %}<w:jc w:val="center"/>{% endcall %}
{% call style("Figure", "Figure", 21) %}<w:keepNext/><w:keepLines/><w:spacing w:before="160" w:after="0"/><w:jc w:val="center"/>{% endcall %}
{% call style("TableText", "Table Text", 18) %}<w:spacing w:before="20" w:after="20"/>{% endcall %}
{% call style("TableSmall", "Table Small", 16) %}<w:spacing w:before="20" w:after="20"/>{% endcall %}
{% call style("FactLabel", "Fact Label", 18, muted) %}<w:keepNext/><w:spacing w:before="80" w:after="20"/><w:jc w:val="center"/>{% endcall %}
{% call style("Fact", "Fact", 28) %}<w:spacing w:after="80"/><w:jc w:val="center"/>{% endcall %}
{% call style("CheckTitle", "Check Title", 21, none, true) %}<w:keepNext/><w:spacing w:before="200" w:after="80"/>{% endcall %}
{% call style("Check", "Check", 20) %}<w:keepLines/><w:tabs><w:tab w:val="left" w:pos="1100"/></w:tabs><w:spacing w:after="90"/><w:ind w:left="1100" w:hanging="1100"/>{% endcall %}
{% call style("Footer", "footer", 18, muted) %}<w:jc w:val="center"/>{% endcall %}
<w:style w:type="character" w:styleId="Strong"><w:name w:val="Strong"/><w:qFormat/><w:rPr><w:b/></w:rPr></w:style>
<w:style w:type="character" w:styleId="Hyperlink"><w:name w:val="Hyperlink"/><w:rPr><w:color w:val="{{ accent }}"/><w:u w:val="single"/></w:rPr></w:style>
<w:style w:type="table" w:default="1" w:styleId="TableNormal"><w:name w:val="Normal Table"/></w:style>
<w:style w:type="table" w:styleId="ThreeRules"><w:name w:val="Three Rules"/><w:basedOn w:val="TableNormal"/>
<w:tblPr><w:tblBorders><w:top w:val="single" w:sz="8" w:color="auto"/><w:bottom w:val="single" w:sz="8" w:color="auto"/></w:tblBorders></w:tblPr>
</w:style>
<w:style w:type="table" w:styleId="Facts"><w:name w:val="Facts"/><w:basedOn w:val="TableNormal"/>
<w:tblPr><w:tblBorders><w:top w:val="single" w:sz="4" w:color="{{ rule }}"/><w:bottom w:val="single" w:sz="4" w:color="{{ rule }}"/></w:tblBorders></w:tblPr>
</w:style>
</w:styles>
