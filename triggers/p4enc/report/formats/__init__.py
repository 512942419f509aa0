"""One module a format, named as `--format` names it. Each has a `Report` in `REPORT`."""

FORMATS = ("text", "json", "sarif", "junit", "msvc", "html", "files")
