"""What `--format` takes. Only the chosen one is imported: jinja2, for one, is slow to load."""

FORMATS = {
    "text": "text:TextReport",
    "json": "json:JsonReport",
    "sarif": "sarif:SarifReport",
    "junit": "junit:JunitReport",
    "msvc": "text:MsvcReport",
    "html": "html:HtmlReport",
    "files": "text:FilesReport",
}
