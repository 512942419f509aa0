Extends: cjk-source
contact: build-team@example.com
bypass: {groups: [build-team], tag: urgent}
exempt-users: importer
paths:
  - &japanese
    match: [//depot/Game/....cpp, //depot/*/%%1.h, -//depot/Game/Gen/...]
    encoding: shift-jis
    compiler-code-pages: [932, 1252]
    compiled-line-ends: crlf
    inherited: warning
    rules: {utf16-source: error, missing-bom: warning}
  - <<: *japanese
    match: //depot/Game%402/...
    encoding: euc-kr
  - language: [localisation, unrealscript]
    engine: ue3
    rules: {engine-misread: error, outside-bmp: error, non-ascii: off}
  - match: //depot/Game/...
    language: sci
    font: 256
    utf8-text: large-font
    case-map: cp437
    rules: {undrawable-text: error}
  - match: //depot/ThirdParty/...
    skip: true
