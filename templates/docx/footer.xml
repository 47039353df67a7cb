<w:ftr xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
{{ blocks.footer() }}
</w:ftr>
