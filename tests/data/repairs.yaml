# Cases at the edge of what `fix` does. Each fails if one condition in `repair/` is taken out.
# A text is in UTF-8, or is [encoding, text]. `fixed` is the same as `new` unless it is given. `with` goes to `fixed()`.

an empty file gets no BOM:
  {file: a.txt, new: "", with: {target: utf-8-bom}}
a code page needs type text:
  {file: a.txt, new: "a\n", with: {type: utf8, target: cp1252, <<: &any {preset: default, entry: "rules: {non-ascii: off}"}},
   type: text, steps: [convert it from ASCII to Windows-1252]}
type binary holds any code page:
  {file: a.txt, new: [cp1252, "é\n"], with: {type: binary, target: cp1252, <<: *any}, steps: []}
only the BOM goes:
  {file: a.txt, new: "\uFEFFa\n", with: {target: cp932, <<: *any}, fixed: "a\n", steps: [remove the BOM]}
a BOM outweighs --from:
  {file: a.txt, new: "\uFEFFA=ñ\n", with: {target: utf-16, source: cp932, <<: *any}, fixed: [utf-16, "A=ñ\n"], type: utf16}
--to is no rival reading of valid UTF-8:
  {file: a.txt, new: "A=×\n", with: {target: cp932, <<: *any}, fixed: [cp932, "A=×\n"]}
a line that is plainly UTF-8 speaks for a doubtful one:
  {file: a.txt, new: "A=ñ\nB=扉を開ける\n", with: {target: utf-16, source: cp932, <<: *any},
   fixed: [utf-16, "A=ñ\nB=扉を開ける\n"], type: utf16}
UTF-8 that would be nonsense in the code page is in no doubt:
  {file: a.cs, new: [latin-1, "// \xE2\x80\x94\n// \x94\xE0\x82\xF0\x8AJ\x82\xAF\x82\xE9\n"], with: {source: cp932, <<: *any},
   fixed: "// —\n// 扉を開ける\n"}
a unicode file in a UTF-8 workspace takes a BOM:
  {file: a.cs, new: "a\n", with: {type: unicode, target: utf-8-bom}, fixed: "\uFEFFa\n"}
text comes back into UTF-16:
  {file: a.ini, old: [utf-16, "A=攻撃開始\n"], new: [utf-16, "A=????\n"], with: {type: utf16}, fixed: [utf-16, "A=攻撃開始\n"]}
text comes back into a workspace's own charset:
  {file: a.ini, old: "A=攻撃開始\n", new: "A=????\n", with: {type: unicode, charset: cp932}, fixed: [cp932, "A=攻撃開始\n"]}
text comes back beside an invalid byte:
  {file: a.ini, old: "A=扉を開ける\nB=北の夜は早いのだ\udcff\n", new: "A=?????\nB=北の夜は早いのだ\udcff\n",
   fixed: "A=扉を開ける\nB=北の夜は早いのだ\udcff\n"}
an invalid byte keeps restored text out of UTF-16:
  {file: a.txt, old: [utf-16, "A=攻撃開始\nB=Café crème\n"], new: [cp1252, "A=????\nB=Café crème\n"], with: {type: utf8},
   reasons: [part of it would not be UTF-8, nothing proves, line 2 is not valid UTF-8]}
--to the form that it has takes no way back:
  {file: a.txt, old: "\uFEFFa\n", new: [utf-16, "a\n剣\n"], with: {type: text+k, target: utf-16, <<: *any}, type: utf16+k}
a way back that mends nothing is not taken:
  {file: a.cpp, old: "// a\n// \u202E\n", new: "\uFEFF// \u202E\n", with: {type: utf8, entry: "rules: {changed-encoding: off}"}}
--from reaches source code of type binary:
  {file: a.cs, new: [gbk, "// 打开这扇门\n"], with: {type: binary, source: gbk, <<: *any}, fixed: "// 打开这扇门\n", type: text}
--from leaves data of type binary:
  {file: a.csv, new: [cp932, "A=扉を開ける\n"], with: {type: binary, source: cp932, <<: *any}}
--from does not take type utf16 for a code page:
  {file: a.int, new: "A=1\n", with: {type: utf16, source: cp1252, <<: *any}, type: text}
--to leaves what is no text:
  {file: a.txt, new: &data [latin-1, "\0\x01\x02\x03\xFF\0\x01\x02\x03\xFF\0\x01\x02\x03\xFF\0\x01\x02\x03\xFF"],
   with: {type: binary, target: utf-8, source: cp1252}}
--from leaves what is no text:
  {file: a.cpp, new: *data, with: {type: binary, source: cp1252}}
--to utf-8-bom keeps its BOM against a rule:
  {file: a.txt, new: "a\n", with: {target: utf-8-bom, preset: default, entry: "rules: {unwanted-bom: warning}"},
   fixed: "\uFEFFa\n", type: utf8}
an edit that would make an inherited error new is left out:
  {file: a.cpp, old: "// it’s 中\n", new: "// it’s 中\n// it’s\n", with: {preset: default, entry: "inherited: warning"},
   fixed: "// it’s 中\n// it's\n"}
an odd byte is no UTF-16:
  {file: a.txt, new: "A=\udc96\udcda?\n\n", with: {target: utf-8, source: utf-16-le}, reasons: [it is not UTF-16LE]}
nor are just any pairs of bytes:
  {file: a.txt, new: "/*\uFEFF\r\x01\udc81", with: {target: utf-8, source: utf-16-le}, reasons: [it is not UTF-16LE]}
a code page lacks a character of UTF-16:
  {file: a.txt, new: [utf-16-le, "A=扉を開ける\nB=é\n"], with: {target: cp932, source: utf-16-le}, reasons: [line 2 has U+00E9]}
Perforce owns a unicode file's encoding:
  {file: a.txt, new: [cp932, "A=扉\n"], with: {type: unicode, charset: cp932, target: utf-8-bom},
   reasons: [Perforce converts it from Shift-JIS]}
two attempts give one reason:
  {file: a.xml, old: "// it’s\n", new: [cp932, ")\"餝\"("], with: {type: utf16, source: utf-8}, type: text,
   reasons: [line 1 is not valid UTF-8]}
--to utf-16 adds no BOM of UTF-8:
  {file: a.bat, new: "rem é\n", with: {target: utf-16}, reasons: [cannot read UTF-16]}
a Korean word that is UTF-8 by chance is not converted as that:
  {file: a.txt, new: [cp949, &korean "문을 열고 들어가 봐\n(철책)\n공격 시작\n"], with: {target: utf-8, source: cp949},
   reasons: [line 2 is valid both as UTF-8 and as CP949]}
nor on its way back to UTF-8:
  {file: a.txt, old: *korean, new: [cp949, *korean], fixed: *korean}
nor when it is restored:
  {file: a.txt, old: [cp949, *korean], new: "?? ?? ??? ?\n(??)\n?? ??\n", fixed: *korean}
a capital and a sign that are UTF-8 by chance are not converted as that:
  {file: a.ini, old: &french "a=Épée\nb=São João\nc=TERMINÉ\_!\nd=AMANHÃ…\n", new: [cp1252, *french], fixed: *french}
nor restored as that:
  {file: a.ini, old: [cp1252, *french], new: "a=?p?e\nb=S?o Jo?o\nc=TERMIN??!\nd=AMANH??\n", fixed: *french}
an author's repair of mojibake is not taken back:
  {file: a.txt, old: "ﾐ侑ｼﾑ\uFFFD\nﾐｲ ﾐｿﾑτひｸ\nﾐ慴ｾﾑ\uFFFDﾑ\uFFFD ﾐｽﾐｰ ﾐｽﾐｾﾑ\uFFFDﾑ\uFFFD\n", new: "Имя\nв пути\nМост на ночь\n"}
--to is not taken for the encoding of valid UTF-8:
  {file: a.txt, new: "A=ñ\n", with: {target: cp932, <<: *any}, reasons: [line 1 has U+00F1]}
UTF-8 that would be no writing in the code page is in no doubt:
  {file: a.ps1, new: "\u202E\n{\udc95\\#", with: {preset: ue5, source: cp932}, fixed: "\uFEFF\u202E\n{表#"}
a BOM that does not fit the type goes, though another type would take it:
  {file: a.cpp, old: "\n", new: "\uFEFF\n", with: {type: utf16, preset: sci11}, fixed: "\n", type: text}
a conversion that was asked for may complete a change of type:
  {file: a.bat, old: [cp932, "# 目\n"], new: "\uFEFF# 目录\n", with: {type: utf16, target: utf-8-bom}, type: text}
a BOM that is not there is not said to be removed:
  {file: a.xml, new: "<a/>", with: {type: utf8, entry: "rules: {unwanted-bom: error}"}, type: text, steps: []}
a repair that changes no byte is not named:
  {file: a.lua, new: "A=1\n", with: {type: utf16}, type: text, steps: []}
--from has nothing to say of a file in ASCII:
  {file: a.xml, new: "a\r\x1A\n", with: {source: gbk}}
--from converts to the policy's code page:
  {file: a.csv, new: [cp932, "A=模式\n"], with: {preset: ue3, entry: "encoding: cp949", source: cp932, insists: true},
   fixed: [cp949, "A=模式\n"]}
--from needs a target that something vouches for:
  {file: a.sc, new: [cp1252, "// Café crème\n"], reasons: [name it with --to],
   with: {preset: sci11, entry: "utf8-text: never, case-map: cp1252", source: cp1252}}
the harm that is named is the repair's own:
  {file: a.lua, old: "\uFEFF// \u202E x\nB=문을 열고\n", new: "// \u202E x\nB=문을 열고\n",
   with: {preset: cjk-source, entry: "encoding: ascii"}, reasons: [would break invalid-encoding, ASCII does not have]}
a way to the policy's code page is not taken as proved by the file's past:
  {file: a.py, new: "a = '扉を開ける'\n", with: {preset: default, entry: "encoding: cp932, rules: {non-ascii: off}"}}
a short text that looks like ASCII in UTF-16 is not rewritten as that:
  {file: a.int, new: "中", with: {target: utf-16}, reasons: [would break bad-utf16]}
removing CRs brings in no BOM that was declined:
  {file: a.cpp, new: "int ɠ;\r\nf(\"é\");\r\ng();\r\ng();\r\n", with: &crlf {entry: "rules: {stored-crlf: error}"},
   fixed: "int ɠ;\nf(\"é\");\ng();\ng();\n", reasons: [line 2 has a non-ASCII narrow literal]}
a file goes back to its form, whatever its literals, and loses its CRs too:
  {file: a.cpp, old: "\uFEFFf(\"é\");\n", new: [cp1252, "f(\"é\");\r\n"], with: *crlf, fixed: "\uFEFFf(\"é\");\n"}
--to names a byte order, and the file gets its BOM:
  {file: a.txt, new: [utf-16-be, "A=é\nB=1\n"], with: {target: utf-16-be, <<: *any}, fixed: [utf-16-be, "\uFEFFA=é\nB=1\n"],
   type: utf16}
--to the code page that it is in is no step:
  {file: a.txt, new: [cp932, "A=扉を開ける\n"], steps: [],
   with: {target: cp932, preset: default, entry: "encoding: cp932, rules: {non-ascii: off}"}}
--to is no rival of --from:
  {file: a.txt, new: [cp1252, "A=Café\n"], with: {target: cp850, source: cp1252, <<: *any}, fixed: [cp850, "A=Café\n"]}
--ambiguous-as does not reach a line of a UTF-8 file that is plainly UTF-8:
  {file: a.txt, new: "A=Café\nB=Ŀ¼ģʽ\n", with: {target: utf-8, source: gbk, ambiguous_as: gbk, <<: *any},
   fixed: "A=Café\nB=目录模式\n"}
--from does not ask for a target for what is no text:
  {file: a.sc, new: *data, with: {preset: sci11, entry: "utf8-text: never, case-map: cp1252", source: cp1252}, type: binary}
--from goes on to another target if the first plan leaves a finding:
  {file: a.py, new: "a = '打开这扇门'\n", with: {preset: default, source: utf-8}, type: utf8}
--from says why it did not convert a file that has findings:
  {file: a.csv, new: [gbk, "模式\n"], with: {preset: cjk-source, source: gbk}, reasons: [valid both as UTF-8 and as GBK]}
--insist takes a guess at a macro:
  {file: a.cpp, new: "M(\"中\");\n", with: {insists: true}, fixed: "M(\"\\xE4\\xB8\\xAD\");\n"}
a file that was in a code page is not proved to take a BOM:
  {file: a.cpp, old: [cp1252, "// Café crème\n"], new: "f(\"TERMINÉ\_!\");\n", fixed: "f(\"TERMIN\\xC3\\x89\\xC2\\xA0!\");\n"}
of two ways back that do as well, the first is taken:
  {file: a.csv, old: "\uFEFF扉\n", new: [utf-16, "扉を開ける\n"], fixed: [cp932, "扉を開ける\n"],
   with: {preset: default, entry: "encoding: cp932, rules: {non-ascii: off}"}, steps: [convert it from UTF-16LE to Shift-JIS]}
a way back that is declined is not spoken of if another is taken:
  {file: a.cpp, old: "\uFEFF// it’s\n", new: "K=Ã±\n", with: {entry: "encoding: ascii"}, fixed: "\uFEFFK=Ã±\n"}
nor if other repairs leave nothing:
  {file: a.cpp, new: "f();\n\uFEFF", with: {entry: "encoding: ascii"}, fixed: "f();\n"}
nor is any repair that was declined on the way to a sound file:
  {file: a.cpp, new: "int ɠ;\nf(\"TERMINÉ\_!\");\n", fixed: "\uFEFFint ɠ;\nf(\"TERMIN\\xC3\\x89\\xC2\\xA0!\");\n"}
--to is not advised for UTF-16 that is too damaged to convert:
  {file: a.usf, old: "A=1\n", new: [latin-1, "\xFF\xFEA\0=\01\0\n\0B\0=\02\0\n\0)"], reasons: [its UTF-16LE is damaged]}
a file that could be read as UTF-16 all along may get that type:
  {file: a.json, old: "A=1\n", new: [utf-16, "A=剣\r\n"], with: {type: binary, <<: *crlf}, type: utf16,
   reasons: [would break stored-crlf]}
--from does not take type utf16 for a code page in source code either:
  {file: a.cs, new: [latin-1, "\xFF\xFE/\0/\0 \0a\0\n\0\0\xD8\n\0"], with: {type: utf16, source: cp1252, preset: default,
   entry: "rules: {bad-utf16: off, non-ascii: off}"}}
--to utf-8 takes type utf16 from a file that is UTF-8 already:
  {file: a.txt, new: "A=é\n", with: {type: utf16, target: utf-8}, type: text, steps: []}
unless its reader would then misread it:
  {file: a.ps1, new: "echo é\n", with: {type: utf16, target: utf-8}, fixed: "\uFEFFecho é\n", type: text, steps: [add a BOM]}
one run restores text and removes CRs:
  {file: a.txt, old: "A=扉を開ける\n", new: "A=?????\r\n", with: *crlf, fixed: "A=扉を開ける\n"}
a file that is converted to UTF-16 is repaired too:
  {file: a.cpp, new: "f();\n\uFEFFg();\n", with: {target: utf-16}, fixed: [utf-16, "f();\ng();\n"], type: utf16,
   steps: [convert it from UTF-8 to UTF-16, delete U+FEFF]}
