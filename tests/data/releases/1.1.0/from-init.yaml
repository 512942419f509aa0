# Made by p4enc init, from the 8 files of //...
# Read each sample. If its text is wrong, so is the encoding. A later entry overrides an earlier one.
extends: default  # Text must be ASCII, unless an entry below says otherwise.
# contact: build-team@example.com  # Whom a refusal tells people to ask.
paths:
  # //depot/Game: Shift-JIS.
  # Of 5 files beyond ASCII, it fits 5.
  #   J0.cpp: "// 扉が開いているかどうかを調べる。鍵が必要です。"
  - match: //depot/Game/...
    extends: cjk-source
    encoding: cp932
    rules: {non-ascii: off}
  #   If this C++ is built only by MSVC on code page 932, remove the # below. You will get fewer errors.
#    compiler-code-pages: 932

  # Third-party code, at any depth: 1 file.
  - match: //.../ThirdParty/...
    skip: true

  # What is wrong already only warns, so nobody is refused for it. Keep this entry last.
  - match: //...
    inherited: warning
