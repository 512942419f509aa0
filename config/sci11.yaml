# SCI11+. Typemap: deploy/typemap-sci11.txt
extends: sci11
contact: build-team@example.com
paths:
  - match: //depot/Game/...
    font: 1280          # A glyph count, or a file beside this policy, such as fonts/0.fon.
    utf8-text: always   # large-font: only with over 256 glyphs. never: built without UTF8.
    case-map: unicode   # Or cp437, cp1252, iso8859-1, none.
  # People read these, and the engine does not.
  - match: //depot/Game/Docs/...
    rules:
      undrawable-text: off
