extends: utf8
languages:
  localisation: [det, int]
paths:
  - match: //...
    inherited: warning
    allow-inline: true
    rules: {stored-crlf: warning, lost-text: warning}
  - match: //depot/Game/...
    extends: ue3
    rules: {outside-code-page: error}
  - match: //depot/ThirdParty/...
    extends: sci11
  - match: //depot/Game%402/...
    extends: ue5
