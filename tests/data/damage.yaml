# Edits at the edge of what is found and restored. Each fails if one condition in `text/damage/` is taken out.
# A text is in UTF-8, or is [encoding, text]. `errors` and `warnings` are the lines with lost or garbled text, and `spans`
# has each finding's line, column and length. `fixed` is what `fix` leaves: `old`, `new`, or a text.

rows that are parted by tabs are a table in any kind of file:
  {file: a.txt, old: "id\tja\tzh\n扉を開ける\tdoor\t扉\n橋は通行止めです\tbridge\t橋\n攻撃\tattack\t攻\n防御\tdefend\t防\n",
   new: "id\tja\tzh\n??\tdefend\t?\n??\tattack\t?\n????????\tbridge\t?\n?????\tdoor\t?\n", errors: [2, 3, 4, 5],
   fixed: "id\tja\tzh\n防御\tdefend\t防\n攻撃\tattack\t攻\n橋は通行止めです\tbridge\t橋\n扉を開ける\tdoor\t扉\n"}
a few tabs do not make a table:
  {file: a.ini, old: "[x]\nA=攻撃\n[y]\nA=防御\na=扉を開ける\nb=橋は通行止めです\nc=北の夜は早いのだ\ne=1\t2\nf=3\t4\ng=5\t6\n",
   new: "[y]\nA=??\n[x]\nA=??\na=?????\nb=????????\nc=????????\ne=1\t2\nf=3\t4\ng=5\t6\n", errors: [2, 4, 5, 6, 7],
   fixed: "[y]\nA=防御\n[x]\nA=攻撃\na=扉を開ける\nb=橋は通行止めです\nc=北の夜は早いのだ\ne=1\t2\nf=3\t4\ng=5\t6\n"}
a key in quotes names a text in code:
  {file: a.js,
   old: "t = {\n\"door\":\n  \"扉を開ける\",\n\"bridge\":\n  \"橋は通行止めです\",\n\"attack\":\n  \"攻撃\",\n\"defend\":\n  \"防御\",\nx0: \"北の夜は早いのだ\",\nx1: \"扉を開ける橋は通行止めです\",\nx2: \"橋は通行止めです北の夜は早いのだ\",\n}\n",
   new: "t = {\nx2: \"????????????????\",\nx1: \"?????????????\",\nx0: \"????????\",\n\"defend\":\n  \"??\",\n\"attack\":\n  \"??\",\n\"bridge\":\n  \"????????\",\n\"door\":\n  \"?????\",\n}\n",
   errors: [2, 3, 4, 6, 8, 10, 12],
   fixed: "t = {\nx2: \"橋は通行止めです北の夜は早いのだ\",\nx1: \"扉を開ける橋は通行止めです\",\nx0: \"北の夜は早いのだ\",\n\"defend\":\n  \"防御\",\n\"attack\":\n  \"攻撃\",\n\"bridge\":\n  \"橋は通行止めです\",\n\"door\":\n  \"扉を開ける\",\n}\n"}
a context tells two entries of a catalogue apart:
  {file: a.po,
   old: "msgctxt \"door\"\nmsgid \"Go\"\nmsgstr \"扉を開ける\"\n\nmsgctxt \"bridge\"\nmsgid \"Go\"\nmsgstr \"橋は通行止めです\"\n\nmsgctxt \"attack\"\nmsgid \"Go\"\nmsgstr \"攻撃\"\n\nmsgctxt \"defend\"\nmsgid \"Go\"\nmsgstr \"防御\"\n\n",
   new: "msgctxt \"defend\"\nmsgid \"Go\"\nmsgstr \"??\"\n\nmsgctxt \"attack\"\nmsgid \"Go\"\nmsgstr \"??\"\n\nmsgctxt \"bridge\"\nmsgid \"Go\"\nmsgstr \"????????\"\n\nmsgctxt \"door\"\nmsgid \"Go\"\nmsgstr \"?????\"\n\n",
   errors: [3, 7, 11, 15],
   fixed: "msgctxt \"defend\"\nmsgid \"Go\"\nmsgstr \"防御\"\n\nmsgctxt \"attack\"\nmsgid \"Go\"\nmsgstr \"攻撃\"\n\nmsgctxt \"bridge\"\nmsgid \"Go\"\nmsgstr \"橋は通行止めです\"\n\nmsgctxt \"door\"\nmsgid \"Go\"\nmsgstr \"扉を開ける\"\n\n"}
an attribute is restored without its name:
  {file: a.xml,
   old: "<t>\n<s id=\"door\"\n v=\"扉を開ける\"/>\n<s id=\"bridge\"\n v=\"橋は通行止めです\"/>\n<s id=\"attack\"\n v=\"攻撃\"/>\n<s id=\"defend\"\n v=\"防御\"/>\n</t>\n",
   new: "<t>\n<s id=\"defend\"\n v=\"??\"/>\n<s id=\"attack\"\n v=\"??\"/>\n<s id=\"bridge\"\n v=\"????????\"/>\n<s id=\"door\"\n v=\"?????\"/>\n</t>\n",
   errors: [3, 5, 7, 9],
   fixed: "<t>\n<s id=\"defend\"\n v=\"防御\"/>\n<s id=\"attack\"\n v=\"攻撃\"/>\n<s id=\"bridge\"\n v=\"橋は通行止めです\"/>\n<s id=\"door\"\n v=\"扉を開ける\"/>\n</t>\n"}
an indent means nothing in an .ini file:
  {file: a.ini,
   old: "[door]\nB=\n  A=扉を開ける\n[bridge]\nB=\n  A=橋は通行止めです\n[attack]\nB=\n  A=攻撃\n[defend]\nB=\n  A=防御\n",
   new: "[defend]\nB=\n  A=??\n[attack]\nB=\n  A=??\n[bridge]\nB=\n  A=????????\n[door]\nB=\n  A=?????\n",
   errors: [3, 6, 9, 12],
   fixed: "[defend]\nB=\n  A=防御\n[attack]\nB=\n  A=攻撃\n[bridge]\nB=\n  A=橋は通行止めです\n[door]\nB=\n  A=扉を開ける\n"}
keys of an .ini file are the same however they are indented:
  {file: a.ini, old: "a=扉を開ける\nb=橋は通行止めです\nc=北の夜は早いのだ\n[s]\nx=\n  d=攻撃\n  e=防御\n",
   new: "a=?????\nb=????????\nc=????????\n[s]\nx=\ne=??\nd=??\n", errors: [1, 2, 3, 6, 7],
   fixed: "a=扉を開ける\nb=橋は通行止めです\nc=北の夜は早いのだ\n[s]\nx=\ne=防御\nd=攻撃\n"}
a comment after a plain text is not put in its quotes:
  {file: a.yaml, old: "a: 扉を開ける\nb: 橋は通行止めです\nc: 北の夜は早いのだ\nd: 剣 # 盾です\n",
   new: "a: æ‰‰ã‚’é–‹ã\u0081‘ã‚‹\nb: æ©‹ã\u0081¯é€šè¡Œæ\u00ad¢ã‚\u0081ã\u0081§ã\u0081™\nc: åŒ—ã\u0081®å¤œã\u0081¯æ—©ã\u0081„ã\u0081®ã\u0081\u00a0\nd: å‰£ # ç›¾ã\u0081§ã\u0081™\n",
   errors: [1, 2, 3, 4], fixed: old}
a list in brackets is not put in quotes:
  {file: a.yaml, old: "a: 扉を開ける\nb: 橋は通行止めです\nc: 北の夜は早いのだ\nd: [剣, 盾です]\n",
   new: "a: ?????\nb: ????????\nc: ????????\nd: [?, ???]\n", errors: [1, 2, 3, 4], fixed: old}
a quote alone is no quoted text:
  {file: a.yaml, old: "a: 扉を開ける\nb: 橋は通行止めです\nc: 北の夜は早いのだ\nd: \"\ne: \"剣\" です\n",
   new: "a: ?????\nb: ????????\nc: ????????\nd: \"\ne: \"?\" ??\n", errors: [1, 2, 3, 5], fixed: old}
a text that YAML would take for a key gets quotes:
  {file: a.yaml, old: "a: 扉を開ける\nb: 橋は通行止めです\nc: 北の夜は早いのだ\nd: \"攻撃は: 剣\"\n",
   new: "a: 鎵夈倰闁嬨亼銈?\nb: 姗嬨伅閫氳\ue511姝\ue76c倎銇с仚\nc: 鍖椼伄澶溿伅鏃┿亜銇\ue1ba仩\nd: 鏀绘拑銇? 鍓?\n", errors: [1, 2, 3, 4],
   fixed: old}
a cell that starts with a quote gets quotes:
  {file: a.csv, old: "id,t\na,扉を開ける\nb,橋は通行止めです\nd,“剣”です\n", new: "id,t\na,?????\nb,????????\nd,?????\n",
   errors: [2, 3, 4], fixed: old}
a title above the heading is not taken for it:
  {file: a.csv, old: "Texts,,\nid,ja,zh\na,扉を開ける,打开这扇门\nb,攻撃,攻击\nc,防御,防守\n",
   new: "Texts,,\nid,zh,ja\na,?????,?????\nb,??,??\nc,??,??\n", errors: [3, 4, 5],
   fixed: "Texts,,\nid,zh,ja\na,打开这扇门,扉を開ける\nb,攻击,攻撃\nc,防守,防御\n"}
a row with too few cells is not read by columns:
  {file: a.csv, old: "id,ja,zh\nnote\na,扉を開ける,打开这扇门\nb,橋は通行止めです,攻击\nc,防御\n",
   new: "id,ja,zh\nnote\na,?????,?????\nb,????????,??\nc,??\n", errors: [3, 4, 5], fixed: old}
a table that lost all its rows:
  {file: a.csv, old: "id,ja\na,扉を開ける\nb,橋は通行止めです\n", new: "???????\n", errors: [1], fixed: new}
headings that were struck too do not name columns:
  {file: a.csv, old: "id,日本,??\na,扉を開ける,打开这扇门\nb,攻撃,攻击\nc,橋は通行止めです,防守\n",
   new: "id,??,Note\na,?????,?????\nb,??,??\nc,????????,??\n", errors: [1, 2, 3, 4],
   fixed: "id,日本,Note\na,扉を開ける,打开这扇门\nb,攻撃,攻击\nc,橋は通行止めです,防守\n"}
an escaped backslash stays after one that was half of a character:
  {file: a.json, old: "{\n\"a\": \"扉を開ける\",\n\"b\": \"橋は通行止めです\",\n\"c\": \"予定表\\\\n x\"\n}\n",
   new: "{\n\"a\": \"\ufffd\ufffd\ufffd\ufffd\ufffdJ\ufffd\ufffd\ufffd\ufffd\",\n\"b\": \"\ufffd\ufffd\ufffd͒ʍs\ufffd~\ufffd߂ł\ufffd\",\n\"c\": \"\ufffd\\\ufffd\ufffd\\\\\\n x\"\n}\n",
   errors: [2, 3, 4], fixed: old}
an escape that a misreading spared parts two words:
  {file: a.xml, old: "<t>\n<a>扉を開ける</a>\n<b>橋は通行止めです</b>\n<c>剣&#160;盾 &amp; 斧&#215;</c>\n</t>\n",
   new: "<t>\n<a>?????</a>\n<b>????????</b>\n<c>?&#160;? &amp; ?&#215;</c>\n</t>\n", errors: [2, 3, 4], fixed: old}
a tag comes back bare in a line that has no escape of it:
  {file: a.xml, old: "<t>\n<a>扉を開ける</a>\n<b>橋は通行止めです</b>\n<c><i>扉を開ける</i> 剣</c>\n<d>&lt;</d>\n</t>\n",
   new: "<t>\n<a>鎵夈倰闁嬨亼銈?/a>\n<b>姗嬨伅閫氳\ue511姝\ue76c倎銇с仚</b>\n<c><i>鎵夈倰闁嬨亼銈?/i> 鍓?/c>\n<d>&lt;</d>\n</t>\n",
   errors: [2, 3, 4], fixed: old}
a file that was all escapes gets new signs escaped too:
  {file: a.json,
   old: "{\n\"a\": \"\\u6249\\u3092\\u958b\\u3051\\u308b\",\n\"b\": \"\\u6a4b\\u306f\\u901a\\u884c\\u6b62\\u3081\\u3067\\u3059\",\n\"c\": \"5 \\u20ac \\u00d7\"\n}",
   new: "{\n\"a\": \"?????\",\n\"b\": \"????????\",\n\"c\": \"5 \\u20ac \\u00d7\"\n}", errors: [2, 3], fixed: old}
a folded text keeps the lines that were not struck:
  {file: a.yaml, old: "a: 扉を開ける\nb: 橋は通行止めです\nc: 北の夜は早いのだ\nd: one two\n  剣と盾\n  three\n",
   new: "a: ?????\nb: ????????\nc: ????????\nd: one two\n  ???\n  three\n", errors: [1, 2, 3, 5], fixed: old}
a text of two lines is restored on each:
  {file: a.csv, old: "id,t\na,扉を開ける\nb,橋は通行止めです\nc,\"攻撃\n開始の時\"\n",
   new: "id,t\na,æ‰‰ã‚’é–‹ã\u0081‘ã‚‹\nb,æ©‹ã\u0081¯é€šè¡Œæ\u00ad¢ã‚\u0081ã\u0081§ã\u0081™\nc,\"æ”»æ’ƒ\né–‹å§‹ã\u0081®æ™‚\"\n",
   errors: [2, 3, 4, 5], fixed: old}
a word is not restored at the start of a longer one:
  {file: a.ini, old: "a=Tür schließen\nb=Zurück zum Menü\nc=Öffnen\nd=Tür a\n",
   new: "a=T?r schlie?en\nb=Zur?ck zum Men?\nc=?ffnen\nd=T?r ab\n", errors: [1, 2, 3, 4],
   fixed: "a=Tür schließen\nb=Zurück zum Menü\nc=Öffnen\nd=Tür ab\n"}
an escaped quote that a misreading took comes back:
  {file: a.json, old: "{\n\"a\": \"扉を開ける\",\n\"b\": \"橋は通行止めです\",\n\"c\": \"剣\\\"盾\\\" x\"\n}\n",
   new: "{\n\"a\": \"鎵夈倰闁嬨亼銈?\",\n\"b\": \"姗嬨伅閫氳\ue511姝\ue76c倎銇с仚\",\n\"c\": \"鍓?鐩? x\"\n}\n", errors: [2, 3, 4],
   fixed: old}
a particle that gave way to a question mark:
  {file: a.ini, old: "a=行きますか\nb=剣\n", new: "a=行きます?\nb=剣\n", errors: [], fixed: new}
three particles that gave way to question marks:
  {file: a.ini, old: "a=行きますか\nb=戻りますか\nc=買いますか\n", new: "a=行きます?\nb=戻ります?\nc=買います?\n", errors: [], fixed: new}
half of a sentence that became marks is no question:
  {file: a.ini, old: "a=剣을들고가\nb=剣\n", new: "a=剣????\nb=剣\n", errors: [1], fixed: old}
a time that is not known:
  {file: a.ini, old: "a=午前九時\nb=剣\n", new: "a=??:??\nb=剣\n", errors: [], fixed: new}
a sign that became two marks:
  {file: a.ini, old: "a=→ x\nb=剣\n", new: "a=?? y\nb=剣\n", errors: [], fixed: new}
a font's list that lost some letters and gained others:
  {file: a.txt, old: "Ā Ē Ī Ō Ū\n", new: "Ä Ë Ï Ö Ü\n", errors: [], fixed: new}
two words that lost their accents:
  {file: a.ini, old: "a=Café\nb=Déjà\n", new: "a=Cafe\nb=Deja\n", errors: [], fixed: new}
accents that were taken off some words but not all:
  {file: a.ini, old: "a=Café\nb=Fée\nc=Clé\nd=Thé\n", new: "a=Cafe\nb=Fee\nc=Cle\nd=Thé\n", errors: [], fixed: new}
accents that a table lost everywhere:
  {file: a.ini, old: "a=Café\nb=Fée\nc=Clé\nd=Thé\n", new: "a=Cafe\nb=Fee\nc=Cle\nd=The\n", errors: [1, 2, 3, 4],
   fixed: old}
accents that were taken off comments:
  {file: a.cs, old: "// Café\n// Fée\n// Clé\n", new: "// Cafe\n// Fee\n// Cle\n", errors: [], fixed: new}
accents that a table in code lost:
  {file: a.lua, old: "t = {\na = \"Café\",\nb = \"Fée\",\nc = \"Clé\",\n}\n",
   new: "t = {\na = \"Cafe\",\nb = \"Fee\",\nc = \"Cle\",\n}\n", errors: [2, 3, 4], fixed: old}
accents that code lost where it keeps other letters:
  {file: a.cs, old: "// Łódź\n// Mały\n// Miłość\n// błąd\n", new: "// Lódz\n// Maly\n// Milosc\n// blad\n",
   errors: [1, 2, 3, 4], fixed: old}
accents that were taken off because the policy wants ASCII:
  {file: a.ini, with: {entry: "encoding: ascii"}, old: "a=Café\nb=Fée\nc=Clé\n", new: "a=Cafe\nb=Fee\nc=Cle\n",
   errors: [1, 2, 3], fixed: old}
quotes that were made plain beside one accent:
  {file: a.ini, old: "a=“Café”\nb=“go”\nc=“run”\nd=it’s\n", new: "a=\"Cafe\"\nb=\"go\"\nc=\"run\"\nd=it's\n",
   errors: [], fixed: new}
a query in a damaged file:
  {file: a.ini, old: "a=扉を開ける\nb=橋は通行止めです\nc=北の夜は早いのだ\n", new: "a=?????\nb=????????\nc=????????\nd=go?id=1\n",
   errors: [1, 2, 3], warnings: [4], fixed: "a=扉を開ける\nb=橋は通行止めです\nc=北の夜は早いのだ\nd=go?id=1\n"}
an operator in damaged code:
  {file: a.cs, old: "a(); // 扉を開ける\nb(); // 橋は通行止めです\nc(); // 北の夜は早いのだ\n",
   new: "a(); // ?????\nb(); // ????????\nc(); // ????????\nx = y ?? z;\nint? n;\n", errors: [1, 2, 3],
   fixed: "a(); // 扉を開ける\nb(); // 橋は通行止めです\nc(); // 北の夜は早いのだ\nx = y ?? z;\nint? n;\n"}
a typed secret in a damaged file:
  {file: a.ini, old: "a=扉を開ける\nb=橋は通行止めです\nc=北の夜は早いのだ\n", new: "a=?????\nb=????????\nc=????????\nd=??? said so\n",
   errors: [1, 2, 3], warnings: [4], fixed: "a=扉を開ける\nb=橋は通行止めです\nc=北の夜は早いのだ\nd=??? said so\n"}
a new question in a file that asks in ASCII:
  {file: a.ini, old: "a=戻る? 문을 열고\nb=다리가 닫혔다\nc=공격 시작\n", new: "a=戻る? ?? ??\nb=??? ???\nc=?? ??\nd=進む?\n",
   errors: [1, 2, 3], warnings: [4], fixed: "a=戻る? 문을 열고\nb=다리가 닫혔다\nc=공격 시작\nd=進む?\n"}
a new mark after Japanese that never asks so:
  {file: a.ini, old: "a=戻る 문을 열고\nb=다리가 닫혔다\nc=공격 시작\n", new: "a=戻る ?? ??\nb=??? ???\nc=?? ??\nd=進む?\n",
   errors: [1, 2, 3, 4], fixed: "a=戻る 문을 열고\nb=다리가 닫혔다\nc=공격 시작\nd=進む?\n"}
a row of marks in a file that had no such writing:
  {file: a.ini, old: "a=Café\n", new: "a=Café\nb=???????\n", errors: [], fixed: new}
a mark in a word of a file that had no accents:
  {file: a.ini, old: "a=剣\n", new: "a=剣\nb=what?no\n", errors: [], fixed: new}
a row of marks in code that lost no text:
  {file: a.cs, old: "a(); // 扉を開ける\nb(); // 橋は通行止めです\nc(); // 北の夜は早いのだ\n",
   new: "a(); // 扉を開ける\nb(); // 橋は通行止めです\nc(); // 北の夜は早いのだ\n// ????????\n", errors: [], fixed: new}
a row of marks that was there before:
  {file: a.ini, old: "a=剣 ???????\n", new: "a=剣 ??????? so?no\n", errors: [], fixed: new}
Spanish that lost its opening mark:
  {file: a.ini, old: "a=¿Que pasa?\nb=¿Como?\n", new: "a=?Que pasa?\nb=?Como?\n", errors: [1, 2], fixed: old}
Spanish that was reworded:
  {file: a.ini, old: "a=¿Qué pasa?\n", new: "a=¿Que pasa?\n", errors: [], fixed: new}
three marks for three signs are no secret:
  {file: a.ini, old: "a=★★★\nb=x\n", new: "a=???\nb=x\n", errors: [1], fixed: old}
a repair that drops stray characters:
  {file: a.ini, old: "a=Â©Â Café\nb=CafÃ©\n", new: "a=© Café\nb=Café\n", errors: [], fixed: new}
Vim's marks in Latin-1:
  {file: a.ini, old: "a=扉を開ける\nb=橋は通行止めです\nc=北の夜は早いのだ\n", new: [iso8859-1, "a=¿¿¿¿¿\nb=¿¿¿¿¿¿¿¿\nc=¿¿¿¿¿¿¿¿\n"],
   errors: [1, 2, 3], fixed: old}
a line that was pasted in UTF-8 into a code page:
  {file: a.ini, old: [cp932, "a=扉を開ける\nb=橋は通行止めです\nc=北の夜は早いのだ\n"], new: [cp932, "a=扉を開ける\nb=????????\nc=北の夜は早いのだ\n"],
   errors: [2], fixed: "a=扉を開ける\nb=橋は通行止めです\nc=北の夜は早いのだ\n"}
a policy names the old revision's code page:
  {file: a.ini, with: {entry: "encoding: gbk"}, old: [gbk, "a=剑盾\nb=开始\nc=小时\n"], new: "a=??\nb=??\nc=??\n",
   errors: [1, 2, 3], fixed: old}
a policy's code page is no proof for another one:
  {file: a.ini, with: {entry: "encoding: cp1252"}, old: [cp949, "a=문을 열고 들어가 봐\nb=다리가 닫혔습니다\nc=공격 시작\n"],
   new: "a=?? ?? ??? ?\nb=??? ?????\nc=?? ??\n", errors: [1, 2, 3], fixed: old}
a policy tells a text that is UTF-8 by chance:
  {file: a.ini, with: {entry: "encoding: gbk"}, old: [gbk, "a=目录\nb=模式\nc=小时\n"], new: "a=??\nb=??\nc=??\n",
   errors: [1, 2, 3], fixed: old}
marks in a code page that nothing names:
  {file: a.ini, old: [cp932, "a=扉を開ける\nb=橋は通行止めです\nc=北の夜は早いのだ\nd=髙橋\n"],
   new: [cp932, "a=扉を開ける\nb=橋は通行止めです\nc=北の夜は早いのだ\nd=?橋\n"], errors: [4],
   fixed: "a=扉を開ける\nb=橋は通行止めです\nc=北の夜は早いのだ\nd=髙橋\n"}
a table that was saved in a rare code page:
  {file: a.ini, old: "a=Открыть дверь\nb=Мост закрыт\nc=扉を開ける\nd=橋は通行止めです\n",
   new: [koi8-r, "a=Открыть дверь\nb=Мост закрыт\nc=?????\nd=????????\n"], errors: [3, 4], fixed: old}
a table that was saved in a code page with few of its letters:
  {file: a.ini, old: "a=扉を開ける\nb=橋は通行止めです\nc=北の夜は早いのだ\nd=Café\ne=문을 열고\n",
   new: [cp1252, "a=?????\nb=????????\nc=????????\nd=Café\ne=?? ??\n"], errors: [1, 2, 3, 5], fixed: old}
Vietnamese that Windows gave look-alikes:
  {file: a.ini, old: "a=Đóng cửa\nb=Đây là\nc=Đi tới\n", new: [cp1252, "a=Dóng c?a\nb=Dây là\nc=Di t?i\n"],
   errors: [1, 2, 3], fixed: old}
Greek that Windows gave look-alikes:
  {file: a.ini, old: "a=α wave\nb=π day\nc=Σ sum\nd=δ wing\n", new: "a=a wave\nb=p day\nc=S sum\nd=d wing\n",
   errors: [1, 2, 3, 4], fixed: old}
Polish that was read as Western under a policy:
  {file: a.ini, with: {entry: "encoding: cp1250"}, old: [cp1250, "a=Mały miecz\nb=błąd\nc=Zapisać postęp\nd=żółw\n"],
   new: "a=Ma³y miecz\nb=b³¹d\nc=Zapisaæ postêp\nd=¿ó³w\n", errors: [1, 2, 3, 4], fixed: old}
Polish in UTF-8 that went through two code pages:
  {file: a.ini, old: "a=Mały\nb=była\nc=miły\n", new: "a=Ma³y\nb=by³a\nc=mi³y\n", errors: [1, 2, 3], fixed: old}
a word longer than any sample:
  {file: a.ini,
   old: "a=扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける\n",
   new: "a=??????????????????????????????????????????????????????????????????????????????????????????????????????????????????????????????????????????????????????????????????????????????????????????????????????????????????????????????????????????????????????????\n",
   errors: [1], fixed: old}
a very long word that stays beside a lost one:
  {file: a.ini,
   old: "a=扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける 문을 열고 들어가\nb=공격 시작\n",
   new: "a=扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける扉を開ける ?? ?? ???\nb=?? ??\n",
   errors: [1, 2], fixed: old}
a question mark is no lost byte of a Western reading:
  {file: a.ini, new: "a=Wirklich lÃ¶schen?\nb=TÃ¼r schlieÃŸen\nc=ZurÃ¼ck zum MenÃ¼\n", errors: [1, 2, 3],
   fixed: "a=Wirklich löschen?\nb=Tür schließen\nc=Zurück zum Menü\n"}
two U+FFFD are not named by one in quotes:
  {file: a.cs, new: "f(\"\ufffd\"); // Caf\ufffd\n", errors: [1], fixed: new}
ranges that do not ascend are no list:
  {file: a.txt, new: "Ã©-Ã\u00a0 Ã¼-Ã¶ ÃŸ-Ã¤\nCafÃ© crÃ¨me\n", errors: [1, 2], fixed: "é-à ü-ö ß-ä\nCafé crème\n"}
mojibake that only starts a quoted text is no table of repairs:
  {file: a.cs, new: "f(\"CafÃ©\", \"-\");\ng(\"crÃ¨me brÃ»lÃ©e\", \"!\");\n", errors: [1, 2],
   fixed: "f(\"Café\", \"-\");\ng(\"crème brûlée\", \"!\");\n"}
words about encodings excuse only what is quoted:
  {file: a.cs, new: "// decode utf-8 bytes: CafÃ© crÃ¨me brÃ»lÃ©e\n", errors: [1],
   fixed: "// decode utf-8 bytes: Café crème brûlée\n"}
an escaped backslash before a kept escape does not shift the text:
  {file: a.json, old: "{\n\"a\": \"扉を開ける\",\n\"b\": \"橋は通行止めです\",\n\"c\": \"\\\\u00a0 剣\\u00a0盾\"\n}\n",
   new: "{\n\"a\": \"æ‰‰ã‚’é–‹ã\u0081‘ã‚‹\",\n\"b\": \"æ©‹ã\u0081¯é€šè¡Œæ\u00ad¢ã‚\u0081ã\u0081§ã\u0081™\",\n\"c\": \"\\\\u00a0 å‰£\\u00a0ç›¾\"\n}\n",
   errors: [2, 3, 4], fixed: old}
an escape that the author took out is not asked for:
  {file: a.xml, old: "<t>\n<a>扉を開ける</a>\n<b>橋は通行止めです</b>\n<c>剣&#160;盾&#215;</c>\n</t>\n",
   new: "<t>\n<a>æ‰‰ã‚’é–‹ã\u0081‘ã‚‹</a>\n<b>æ©‹ã\u0081¯é€šè¡Œæ\u00ad¢ã‚\u0081ã\u0081§ã\u0081™</b>\n<c>å‰£&#160;ç›¾</c>\n</t>\n",
   errors: [2, 3, 4], fixed: "<t>\n<a>扉を開ける</a>\n<b>橋は通行止めです</b>\n<c>å‰£&#160;ç›¾</c>\n</t>\n"}
a word is not taken for the start of its own mojibake:
  {file: a.ini, old: "a=Tür schließen\nb=Zurück zum Menü\nc=Öffnen\nd=Ã Tür\n",
   new: "a=TÃ¼r schlieÃŸen\nb=ZurÃ¼ck zum MenÃ¼\nc=Ã–ffnen\nd=Ãƒ  TÃ¼r\n", errors: [1, 2, 3, 4],
   fixed: "a=Tür schließen\nb=Zurück zum Menü\nc=Öffnen\nd=Ã  Tür\n"}
a lone word between lines that moved is not placed:
  {file: a.txt, old: "扉を開ける\nx\n攻撃\ny\n橋は通行止めです\n北の夜は早いのだ\n", new: "y\n????????\n??\n?????\nx\n????????\n",
   errors: [2, 3, 4, 6], fixed: new}
three words of their own lengths place a line beside one neighbour:
  {file: a.cs, old: "a(); // 扉を開ける\nb(); // 橋は通行止めです\nc(); // 北の夜は早いのだ\nf(1);\n\"문을 열고 들어가 봐\",\ng(1);\n",
   new: "a(); // ?????\nb(); // ????????\nc(); // ????????\nf(1);\n\"?? ?? ??? ?\",\ni(2);\n", errors: [1, 2, 3, 5],
   fixed: "a(); // 扉を開ける\nb(); // 橋は通行止めです\nc(); // 北の夜は早いのだ\nf(1);\n\"문을 열고 들어가 봐\",\ni(2);\n"}
lines that are alike are placed between those that are not:
  {file: a.txt, old: "x\n攻撃\n防御\ny\n扉を開ける\n橋は通行止めです\nz\n回避\n", new: "z\n??\nx\n??\n??\ny\n?????\n????????\n",
   errors: [2, 4, 5, 7, 8], fixed: "z\n??\nx\n攻撃\n防御\ny\n?????\n????????\n"}
a line feed in a cell is no fold:
  {file: a.csv, old: "id,t\na,扉を開ける\nb,橋は通行止めです\nc,\"攻撃\n  開始\"\n",
   new: "id,t\na,?????\nb,????????\nc,\"??\n  ??\"\n", errors: [2, 3, 4, 5], fixed: old}
a line feed in an element is no fold:
  {file: a.xml, old: "<t>\n<a>扉を開ける</a>\n<b>橋は通行止めです</b>\n<c>攻撃\n  開始の時</c>\n</t>\n",
   new: "<t>\n<a>鎵夈倰闁嬨亼銈?/a>\n<b>姗嬨伅閫氳\ue511姝\ue76c倎銇с仚</b>\n<c>鏀绘拑 闁嬪\ue750銇\ue1bd檪</c>\n</t>\n", errors: [2, 3, 4],
   fixed: "<t>\n<a>扉を開ける</a>\n<b>橋は通行止めです</b>\n<c>攻撃 開始の時</c>\n</t>\n"}
a new word of mojibake that is wrapped is left whole:
  {file: a.po, old: "msgid \"a\"\nmsgstr \"扉を開ける\"\n\nmsgid \"b\"\nmsgstr \"橋は通行止めです\"\n",
   new: "msgid \"a\"\nmsgstr \"æ‰‰ã‚’é–‹ã\u0081‘ã‚‹\"\n\nmsgid \"b\"\nmsgstr \"æ©‹ã\u0081¯é€šè¡Œæ\u00ad¢ã‚\u0081ã\u0081§ã\u0081™\"\n\nmsgid \"c\"\nmsgstr \"\"\n\"æ”»æ’ƒ\"\n\"é–‹å§‹\"\n",
   errors: [2, 5, 9, 10],
   fixed: "msgid \"a\"\nmsgstr \"扉を開ける\"\n\nmsgid \"b\"\nmsgstr \"橋は通行止めです\"\n\nmsgid \"c\"\nmsgstr \"\"\n\"攻撃\"\n\"開始\"\n"}
new words are undone one by one where no quotes depend on them:
  {file: a.xml, old: "<t>\n<a>扉を開ける</a>\n<b>橋は通行止めです</b>\n</t>\n",
   new: "<t>\n<a>æ‰‰ã‚’é–‹ã\u0081‘ã‚‹</a>\n<b>æ©‹ã\u0081¯é€šè¡Œæ\u00ad¢ã‚\u0081ã\u0081§ã\u0081™</b>\n<c>æ”»æ’ƒ,\né˜²å¾¡</c>\n</t>\n",
   errors: [2, 3, 4, 5], fixed: "<t>\n<a>扉を開ける</a>\n<b>橋は通行止めです</b>\n<c>攻撃,\n防御</c>\n</t>\n"}
a word that took the sign after it is not restored without that:
  {file: a.ini, old: "a=扉を開ける\nb=橋は通行止めです\nc=北の夜は早いのだ\nd=攻撃する時は\n",
   new: "e=鏀绘拑銇欍倠鏅傘伅,x\na=鎵夈倰闁嬨亼銈?\nb=姗嬨伅閫氳\ue511姝\ue76c倎銇с仚\nc=鍖椼伄澶溿伅鏃┿亜銇\ue1ba仩\n", errors: [1, 2, 3, 4],
   fixed: "e=攻撃する時は,x\na=扉を開ける\nb=橋は通行止めです\nc=北の夜は早いのだ\n"}
an attribute's name is not part of its text:
  {file: a.xml, old: "<t>\n<s id=\"a\" v=\"扉を開ける\"/>\n<s id=\"b\" v=\"橋は通行止めです\"/>\n<s id=\"c\" v=\"攻撃\"/>\n</t>\n",
   new: "<t>\n<s id='c' v = '??'/>\n<s id='a' v = '?????'/>\n<s id='b' v = '????????'/>\n</t>\n", errors: [2, 3, 4],
   fixed: "<t>\n<s id='c' v = '攻撃'/>\n<s id='a' v = '扉を開ける'/>\n<s id='b' v = '橋は通行止めです'/>\n</t>\n"}
a line of a folded text is not read as a key:
  {file: a.yaml, old: "a: 扉を開ける\nb: 橋は通行止めです\nc: 北の夜は早いのだ\nd: 攻撃\n  x:y 開始\n  x:z 防御\ne: 剣\n",
   new: "e: ?\na: ?????\nb: ????????\nc: ????????\nd: ??\n  x:y ??\n  x:z ??\n", errors: [1, 2, 3, 4, 5, 6, 7],
   fixed: "e: 剣\na: 扉を開ける\nb: 橋は通行止めです\nc: 北の夜は早いのだ\nd: 攻撃\n  x:y 開始\n  x:z 防御\n"}
a bare text in code is no name for its row:
  {file: a.lua,
   old: "t = {\na = \"扉を開ける\",\nb = \"橋は通行止めです\",\nc = \"北の夜は早いのだ\",\n{ \"攻撃\", \"x\" },\n{ \"防御\", \"y\" },\n}\n",
   new: "t = {\na = \"?????\",\nb = \"????????\",\nc = \"????????\",\n{ \"??\", \"y\" },\n{ \"??\", \"x\" },\n}\n",
   errors: [2, 3, 4, 5, 6],
   fixed: "t = {\na = \"扉を開ける\",\nb = \"橋は通行止めです\",\nc = \"北の夜は早いのだ\",\n{ \"防御\", \"y\" },\n{ \"攻撃\", \"x\" },\n}\n"}
a table with nothing in it:
  {file: a.csv, old: "id,ja\na,扉を開ける\nb,橋は通行止めです\n", new: "\"\n???????\n", errors: [2], fixed: new}
a policy's code page does not outweigh plain UTF-8:
  {file: a.ini, with: {entry: "encoding: iso8859-1, rules: {invalid-encoding: off, changed-encoding: off}"},
   old: "a=剣\nb=鉄の剣と盾\nc=防御する\n", new: "a=?\nb=?????\nc=????\n", errors: [1, 2, 3], fixed: old}
a policy's code page decides between close readings:
  {file: a.ini, with: {entry: "encoding: iso8859-2"}, old: [iso8859-2, "a=żółw\nb=Mały\nc=błąd\n"],
   new: "a=???w\nb=Ma?y\nc=b??d\n", errors: [1, 2, 3], fixed: old}
a line that was pasted in UTF-8 into a Western code page:
  {file: a.ini, old: "a=Tür schließen\nb=Zurück zum Menü\nc=Öffnen\n",
   new: [cp1252, "a=T?r schlie?en\nb=ZurÃ¼ck zum MenÃ¼\nc=Öffnen\n"], errors: [1],
   fixed: [cp1252, "a=Tür schließen\nb=ZurÃ¼ck zum MenÃ¼\nc=Öffnen\n"]}
a word of three marks in a sentence:
  {file: a.ini, old: "a=扉を開ける\nb=橋は通行止めです\nc=北の夜は早いのだ\n",
   new: "a=?????\nb=????????\nc=????????\nd=it is ??? now\ne=what?\n", errors: [1, 2, 3], warnings: [4, 5],
   fixed: "a=扉を開ける\nb=橋は通行止めです\nc=北の夜は早いのだ\nd=it is ??? now\ne=what?\n"}
two shapes of marks in one reworded text:
  {file: a.ini, old: "a=Größe\nb=x\nc=Tür y\nd=Menü z\ne=Bär\nf=Öl\n", new: "z=Gr??e\nb=x\n", errors: [1], fixed: new}
accents that the policy wants gone:
  {file: a.txt, with: {entry: "rules: {non-ascii: error}"}, old: "Café\nFée\nClé\n", new: "Cafe\nFee\nCle\n",
   errors: [], fixed: new}
a sign's escape does not make a file of escapes:
  {file: a.json,
   old: "{\n\"a\": \"\\u6249\\u3092\\u958b\\u3051\\u308b\",\n\"b\": \"\\u6a4b\\u306f\\u901a\\u884c\\u6b62\\u3081\\u3067\\u3059\",\n\"c\": \"x & y\"\n}",
   new: "{\n\"a\": \"?????\",\n\"b\": \"????????\",\n\"c\": \"x & y\",\n\"d\": \"\\u00d7\"\n}", errors: [2, 3],
   fixed: "{\n\"a\": \"\\u6249\\u3092\\u958b\\u3051\\u308b\",\n\"b\": \"\\u6a4b\\u306f\\u901a\\u884c\\u6b62\\u3081\\u3067\\u3059\",\n\"c\": \"x & y\",\n\"d\": \"\\u00d7\"\n}"}
no line feed is added where none was taken:
  {file: a.ini, old: "e=(Ασπίδα)\n", new: "e=(Î‘Ď\u0083Ď€ÎŻÎ´Î±)\n", errors: [1], fixed: old}
an old revision in a code page keeps its references:
  {file: a.xml, old: [cp1253, "<t>\n<f>Ασπίδα&#160;Σπαθί</f>\n</t>\n"], new: "<t>\n<f>Áóðßäá&#160;Óðáèß</f>\n</t>\n",
   errors: [2], fixed: old}
a text in single quotes is not quoted again:
  {file: a.yaml, old: "b: '\"a –'\ne: €\u00a0TERMINÉ\u00a0!\n", new: "b: '\"a -'\ne: ? TERMINE !\n", errors: [1, 2],
   fixed: old}
only YAML gets quotes for a leading dash:
  {file: a.ini, old: "a=- 防御する\n", new: "a=- –hЊд‚·‚й\n", errors: [1], fixed: old}
new mojibake that lost a byte is not undone in part:
  {file: a.ini, old: "a=меч\n", new: "na=畇勻筠??\na=劇筠?\n", errors: [1, 2], fixed: "na=畇勻筠??\na=меч\n"}
a secret that replaced a text is not given its old wording:
  {file: a.ini, old: "d=Открыть дверь\n", new: "d=???\n", errors: [], fixed: new}
an old line of a double-byte code page is not read as UTF-8 by chance:
  {file: a.ini, old: [gbk, "a=说\nb=开始攻击;铁剑\n"], new: "a=?\nb=开始攻击;铁?\n", errors: [], fixed: new}
accents that only some words lost were taken off by hand:
  {file: a.ini, old: "c=Başla & Değiştir\nh=Değiştir\n", new: [cp1254, "c=Basla & Degistir\nh=Başla,\n"], errors: [],
   fixed: "c=Basla & Degistir\nh=Başla,\n"}
a folded text keeps its own line breaks:
  {file: items.yaml, old: "- id: d\n  t: Thanh kiếm\u00a0Bánh\n    xe\n",
   new: "- id: d\n  t: Thanh ki?m\u00a0Bánh\n    xe\n", errors: [2], fixed: old}
mojibake of mojibake is not taken for its old text:
  {file: a.ini, old: "k=칼을 들고\nl=치\n", new: [cp850, "k=ªí<ªª+ AU?Y\nl=ªíi\n"], errors: [], fixed: new}
a file that left UTF-8 for a code page is read in that:
  {file: list.json,
   old: "[\n\"g\",\n\"木の盾: 橋は通行止めです\",\n\"k\",\n\"終わりです。\u00a0扉を開ける\",\n\"l\",\n\"のだ 扉を開ける 終わりです。 北の夜は早いのだ\"\n]",
   new: [cp932, "[\n\"木の盾: 橋は通行止めです\",\n\"終わりです。?扉を開ける\",\n\"のだ 扉を開ける 終わりです。 北の夜は早いのだ\"\n]"], errors: [3],
   fixed: "[\n\"木の盾: 橋は通行止めです\",\n\"終わりです。\u00a0扉を開ける\",\n\"のだ 扉を開ける 終わりです。 北の夜は早いのだ\"\n]"}
a repair that shortens the text is no accident:
  {file: a.ini, old: [utf-8-sig, "j=AMANH脙鈥? it鈥檚\nl=艙uf 脡p茅e\n"], new: "j=AMANHÃ…: it’s\nl=œuf Épée\n", errors: [],
   fixed: [utf-8-sig, "j=AMANHÃ…: it’s\nl=œuf Épée\n"]}
only the lines that were reported are restored:
  {file: a.ini, old: "b=TERMINÉ\u00a0!\n", new: "nc=?꾠겗??\nb=TERMINE !\n", errors: [1], fixed: new}
a letter that the file still has was not lost by accident:
  {file: a.ini, old: "e=Zurück zum Menü  Bär\n", new: [cp1251, "nd=TГјr\ne=Zuruck zum Menu  Bar\n"], errors: [],
   fixed: new}
a space that the author added to a quoted cell stays:
  {file: a.csv, old: "id,text\ng,\"\"\"Größe\"\"\"\n", new: "id,text\ng,\"\"\"Gr\ufffd\ufffd\ufffd\ufffde\"\" \"\n",
   errors: [2], fixed: "id,text\ng,\"\"\"Größe\"\" \"\n"}
a line that lost no line feed is not parted:
  {file: a.txt, old: "开始攻击\n剑\n目录\n", new: "撘\u0080憪\uf55e\ue718??\n??\n璅∪?\n", errors: [1, 2, 3],
   fixed: "开始攻击\n??\n璅∪?\n"}
a word is not undone into one that is less like writing:
  {file: a.ini, old: "g=表示する\nh=ｾｰﾌﾞ\n", new: "g=?렑궥귡\nh=쒼?\n", errors: [1, 2], fixed: "g=表示する\nh=쒼?\n"}
one tab does not make a table:
  {file: a.xml, old: "<t>\n<a>ソース Győr Zavřít dveře Zamknięte drzwi</a>\n<b>髙橋の宿\tGyőr</b>\n</t>\n",
   new: "<t>\n<ax>\u0083\\\u0081[\u0083X Gy?r Zav?it dve?e Zamkni?te drzwi!</ax>\n<b>űü‹´‚ĚŹh\tGy?r</b>\n</t>\n",
   errors: [2, 3], fixed: "<t>\n<ax>ソース Győr Zavřít dveře Zamknięte drzwi!</ax>\n<b>髙橋の宿\tGyőr</b>\n</t>\n"}
a space after a backslash that was half of a character stays:
  {file: a.html, old: "<p>予定表 &amp; 橋は通行止めです</p>\n", new: "<p>?\\???\\ &amp; ???????s?~??????</p>\n", errors: [1],
   fixed: old}
single characters that changed prove no misreading:
  {file: wide.csv, old: "id;one;note;two\na;剣;na;剣\n", new: "id;one;note;two\na;Œ•;na;•Œ\n", errors: [], fixed: new}
a Cyrillic word that is UTF-8 by chance:
  {file: a.ini, old: [cp1251, "c=Ні\nh=ночь\n"], new: "c=??\nh=????\n", errors: [1, 2], fixed: old}
a row that lost a delimiter:
  {file: wide.csv, old: "id;one;note;two\na;voilà\u00a0»;na;»\u00a0àliov\n",
   new: "id;one;note;two\na;voil??na;?跐iov\n", errors: [2], fixed: old}
two accidents that both drop bytes:
  {file: a.ini, old: "e=à\n", new: [mac-roman, "e=ÔæÉÔ£∞\n"], errors: [1], fixed: old}
a new word of ASCII is no cut mojibake:
  {file: a.ini, old: "a=ソース\n", new: "nc=vu\na=ã\u0082½ã\u0083¼ã\u0082¹?\n", errors: [2], fixed: "nc=vu\na=ソース?\n"}
a new section's name was not struck:
  {file: sec.ini, old: "[c]\nA=Menü\n", new: "[na]\nA=?ffnen\n[c]\nA=Men羹\n", errors: [2, 4],
   fixed: "[na]\nA=?ffnen\n[c]\nA=Menü\n"}
a sound word beside mojibake is not reported:
  {file: a.ini, old: "f=Ασπίδα\u00a0Σπαθί\n", new: "na=Ασπίδα\nf=Áóðßäá\u00a0Óðáèß\n", errors: [2],
   fixed: "na=Ασπίδα\nf=Ασπίδα\u00a0Σπαθί\n"}
a repair of mojibake that has a question:
  {file: a.ini, old: "b=Ð’Ñ‹Ð¹Ñ‚Ð¸?  Ð©Ð¸Ñ‚\n", new: "b=Выйти?  Щит\n", errors: [], fixed: new}
two words with no accents prove nothing:
  {file: a.ini, old: "a=wühlen\twählen\n", new: "nb=ubergeben\twahlen\nax=Go\n", errors: [], fixed: new}
a word that a catalogue wraps is reported on both lines:
  {file: a.po, old: "msgid \"e\"\nmsgstr \"\"\n\"Ασπίδ\"\n\"α\"\n\n",
   new: "msgid \"e\"\nmsgstr \"\"\n\"?sp?d\"\n\"a\"\n\n", errors: [3, 4], fixed: old}
an emptied text is in no doubt where no accents went:
  {file: a.ini, old: "b=철책\u00a0장비합니다\nc=나갈까요?;장비합니다\n", new: "bx= \nc=?????;?????\n", errors: [2],
   fixed: "bx= \nc=나갈까요?;장비합니다\n"}
a mark in a word is typed where the file had no accents:
  {file: a.ini, old: "a=ｾｰﾌﾞ;木の盾\n", new: "a=a?b\n", errors: [], fixed: new}
a reworded text with no mark is not reported:
  {file: a.ini, old: "c=장비합니다\nd=許可\n", new: "c=?????\nd=設定畫面\n", errors: [1], fixed: "c=장비합니다\nd=設定畫面\n"}
a blank time that replaced a question:
  {file: a.ini, old: "a=本当に戻る?\n", new: "a=??:??\n", errors: [], fixed: new}
a mark in a word of a comment is typed:
  {file: notes.cs, old: "a(); // Maß…\\Größe\n", new: "a(); // a?b\n", errors: [], fixed: new}
a query in damaged code is typed:
  {file: a.lua, old: "t = {\nc = \"Đóng\",\nd = \"(Bánh\",\n}\n",
   new: "t = {\ncx = \"a?id=1\",\ndx = \"(BĂˇnh\",\n}\n", errors: [3],
   fixed: "t = {\ncx = \"a?id=1\",\ndx = \"(Bánh\",\n}\n"}
a conversion to Shift-JIS is no broken UTF-8:
  {file: a.ini, old: "e=防御する?\nf=表示する;防御する\n", new: [cp932, "e=防御する?\nf=表示する;防御する\n"], errors: [], fixed: old}
a new letter is in no doubt where only marks were left:
  {file: a.ini, old: "a=игру\nc=Ні\n", new: "ay=я\nc=Н?\n", errors: [2], warnings: [1], fixed: "ay=я\nc=Ні\n"}
a blank time that replaced a comment:
  {file: notes.cs, old: "a(); // cửa\n", new: "a(); // ??:??\n", errors: [], fixed: new}
a blank time is not two lost characters:
  {file: a.ini, old: "c=정말\n", new: "c=??:??\n", errors: [], fixed: new}
a list's only item is not another's:
  {file: deep.yaml, old: "b:\n  t:\n  - 打开这扇门\\剑\nc:\n  t:\n  - 木盾\nd:\n  t:\n  - <剑>\n",
   new: "nd:\n  t:\n  - MP不足\nc:\n  t:\n  - ??\nd:\n  t:\n  - <剑>\n", errors: [], fixed: new}
a word that the old revision had is in no doubt:
  {file: a.ini, old: "a=я\nd=???\ne=ночь'\n", new: "a=\"ﾑ・\"\nd=\"ночь\"\ne=\"ночь'\"\n", errors: [1],
   fixed: "a=\"я\"\nd=\"ночь\"\ne=\"ночь'\"\n"}
a new word that recurs is in no doubt:
  {file: attr.xml,
   old: "<t>\n<s id=\"b\" v=\"&quot;¿Qué\"/>\n<s id=\"c\" v=\" AMANHÃ…\"/>\n<s id=\"d\" v=\"b\"/>\n</t>\n",
   new: "<t>\n<s id=\"b\" v=\"&quot;?Que\"/><!-- n -->\n<s id=\"c\" v=\" AMANHA.\"/><!-- n -->\n<s id=\"d\" v=\"b\"/><!-- n -->\n</t>\n",
   errors: [2, 3],
   fixed: "<t>\n<s id=\"b\" v=\"&quot;¿Qué\"/><!-- n -->\n<s id=\"c\" v=\" AMANHÃ…\"/><!-- n -->\n<s id=\"d\" v=\"b\"/><!-- n -->\n</t>\n"}
accents that were taken off two literals:
  {file: a.cs, old: "a(\"kůň\");\nc(\"Zavřít dveře\");\n", new: "ax(\"kun\");\nc(\"Zavrit dvere\");\n", errors: [],
   fixed: new}
a blank time in damaged code:
  {file: a.cs, old: "b(\"miecz\");\nf(\"błąd\");\n", new: "b(\"??:??\");\nf(\"b³¹d\");\n", errors: [2],
   fixed: "b(\"??:??\");\nf(\"błąd\");\n"}
an operator beside a damaged literal:
  {file: a.cs, old: "b(\"???\");\nd(\"鉄の剣\");\n",
   new: "b(\"???\", x ?? y);\nd(\"\ufffd\ufffd\ufffd\ufffd\ufffd\ufffd\ufffd\ufffd\ufffd\", x ?? y);\n", errors: [2],
   fixed: new}
a mark in a word of one literal is typed:
  {file: a.lua, old: "t = {\na = \"Değiştir\",\n}\n", new: "t = {\na = \"a?b\",\n}\n", errors: [], fixed: new}
marks that only moved:
  {file: a.ini, old: "c=\ufffd 戾\ufffd\nf=??\n", new: "c=??\nf=Выйти?\n", errors: [], fixed: new}
a conversion to a rare code page:
  {file: a.ini, old: "b=löschen? wühlen\nc=Öffnen Zurück\n", new: [cp850, "b=löschen? wühlen\nc=Öffnen Zurück\n"],
   errors: [], fixed: old}
Western Windows has no look-alikes for these letters:
  {file: a.po,
   old: [utf-16, "msgid \"a\"\nmsgstr \"Győr\"\n\nmsgid \"b\"\nmsgstr \"Zamknięte drzwi\"\n\nmsgid \"c\"\nmsgstr \"kůň\"\n\nmsgid \"d\"\nmsgstr \"żółw\"\n\nmsgid \"e\"\nmsgstr \"Mały miecz\"\n\n"],
   new: "msgid \"a\"\nmsgstr \"Gy?r\"\n\nmsgid \"b\"\nmsgstr \"Zamkni?te drzwi\"\n\nmsgid \"c\"\nmsgstr \"k??\"\n\nmsgid \"d\"\nmsgstr \"?ó?w\"\n\nmsgid \"e\"\nmsgstr \"Ma?y miecz\"\n\n",
   errors: [2, 5, 8, 11, 14],
   fixed: "msgid \"a\"\nmsgstr \"Győr\"\n\nmsgid \"b\"\nmsgstr \"Zamknięte drzwi\"\n\nmsgid \"c\"\nmsgstr \"kůň\"\n\nmsgid \"d\"\nmsgstr \"żółw\"\n\nmsgid \"e\"\nmsgstr \"Mały miecz\"\n\n"}
look-alikes are no plain rewording:
  {file: a.ini, old: "c=kůň\nd=żółw\ne=Mały\n", new: "c=kun\nd=zólw\ne=Maly\n", errors: [1, 2, 3], fixed: old}
mojibake under a new key is known by its old word:
  {file: a.ini, old: "a=Zurück zum Menü\\wählen\n", new: "nb=w盲hlen\n", errors: [1], fixed: "nb=wählen\n"}
a new lone mark outside code is no operator:
  {file: a.ini, old: "d=b \ne=€\u00a0TERMINÉ\u00a0!\n", new: "e=? TERMINE !\nd=- b ?\n", errors: [1, 2],
   fixed: "e=€\u00a0TERMINÉ\u00a0!\nd=- b ?\n"}
a new mark is in doubt:
  {file: a.ini, old: "a=brûlée\nd=it’s “so”'s <à côté>\n", new: [cp949, "a=br청l챕e ?\nd=it?셲 ?쐓o??s <횪 c척t챕>\n"],
   errors: [2], warnings: [1], fixed: "a=brûlée ?\nd=it’s “so”'s <à côté>\n"}
a row is sound only if its one text is:
  {file: a.csv, old: "id,text\na,b\nd,it’s “so”'s <à côté>\n",
   new: [cp949, "id,text\na,br청l챕e\nd,it?셲 ?쐓o??s <횪 c척t챕>\n"], errors: [3], warnings: [2],
   fixed: "id,text\na,brûlée\nd,it’s “so”'s <à côté>\n"}
the accident that explains most is taken:
  {file: a.ini, with: {entry: "encoding: cp932"}, old: "a=表示する;ｾｰﾌﾞ\n", new: [cp932, "a=.\\?|,.,e;3°IT\n"],
   errors: [1], fixed: [cp932, "a=表示する;ｾｰﾌﾞ\n"]}
three marks that an old word gives are no secret:
  {file: a.ini, old: "d=дверь\ne=Меч\nf=дверь\n", new: "d=???\ne=??\nf=?????\n", errors: [1, 2, 3], fixed: new}
a new word with the accident's characters is lost:
  {file: a.ini, old: "c=장비합니다\nd=닫혔습니다\n", new: "c=・･・・鮒・・\nd=・ｫ嶸肥慣・壱共\n", errors: [1, 2],
   fixed: "c=・･・・鮒・・\nd=닫혔습니다\n"}
a secret in a table in code is in doubt:
  {file: a.lua, old: "t = {\nb = \"のだ\",\nc = \"村へ戻る😀\\n\\n予定表\",\nd = \"終わりです。.\",\n}\n",
   new: "t = {\nb = \"??\",\nc = \"??????\\n\\n???\",\nd = \"???\",\n}\n", errors: [2, 3], warnings: [4],
   fixed: "t = {\nb = \"のだ\",\nc = \"村へ戻る😀\\n\\n予定表\",\nd = \"???\",\n}\n"}
a look-alike word under a new key is lost:
  {file: a.ini, old: "b=tiên Thanh kiếm\n", new: "na=tien\nb=tien Thanh ki?m\n", errors: [1, 2],
   fixed: "na=tien\nb=tiên Thanh kiếm\n"}
one mark is no plain rewording:
  {file: a.ini, old: "a=剣\n", new: "a=?\n", errors: [1], fixed: old}
marks in what is no writing are lost text:
  {file: a.ini, old: "k=들고 나아가 줘\n", new: "k=AU?Y ªóí■Ya?i ª¬O\n", errors: [1], fixed: new}
look-alikes in the policy's code page:
  {file: a.ini, with: {entry: "encoding: cp1252"}, old: [cp1252, "a=São João\nc=°C\u00a0Épée\n"],
   new: [cp1252, "a=Sao Joao\nc=°C\u00a0Epee\n"], errors: [1, 2], fixed: old}
broken UTF-8 is read as that:
  {file: a.ini, old: "a=들어가 봐, 치\n", new: [gbk, "a=闇屻倢鏌庤嚙鈧 姘, 鏃\n"], errors: [1], fixed: new}
one word that lost its last byte:
  {file: a.ini, old: "f=橋は通行止めです.\n", new: "f=讖九ｯ騾夊｡梧ｭ｢繧√〒縺.\n", errors: [1], fixed: old}
each long line with U+FFFD is found:
  {file: a.ini,
   new: "k=\ufffd\ufffd\ufffd\ufffd\ufffd\ufffd \ufffd\ufffd\ufffd\ufffd\ufffd\ufffd\ufffd\ufffd\ufffd\ufffd, \ufffd\ufffd\ufffd\ufffd\ufffd\ufffd\ufffd\ufffd\ufffd\ufffd\ufffd\ufffd \ufffd\ufffd\ufffd\ufffd\ufffd\ufffd \ufffd\ufffd\ufffd\ufffd\ufffd\ufffd\ufffd\ufffd\ufffd\ufffd\nl=\ufffd\ufffd\ufffd\ufffd\ufffd\ufffd\ufffd\ufffd\ufffd\ufffd\n",
   errors: [1, 2], fixed: new}
a file's first accident stays its known one:
  {file: a.ini, new: "a=AMANH√Ö\nc='© 2020 ÈtÈ'\nd=ÈtÈ øQuÈ pasa? AMANH√Ö maÒana\n", errors: [1, 2, 3], fixed: new}
mojibake that was saved in its double-byte code page:
  {file: a.ini, old: "f=정말 나갈까요?\n", new: [cp932, "f=ﾁ､ｸｻ ｳｪｰ･ｱ錞・\n"], errors: [1], fixed: old}
a sign that the author added stays:
  {file: a.ini, old: "a=την πόρτα\n", new: "a=ôçí ðüñôá!\n", errors: [1], fixed: "a=την πόρτα!\n"}
a cell of two lines does not hide the delimiter:
  {file: a.csv, old: "id,text\nc,я\nf,\"ночь\nв\"\n", new: "id,text\nf,\"????\n?\"\nc,?\n", errors: [2, 3, 4],
   fixed: "id,text\nf,\"ночь\nв\"\nc,я\n"}
text comes back into a file that became UTF-16:
  {file: a.ini, with: {type: utf16}, old: "a=João\n", new: [utf-16, "a=Jo?o\n"], errors: [1], fixed: old}
rows that are parted by tabs have keys:
  {file: tabs.txt, old: [cp949, "id\ttext\na\t줘\nc\t설정\nd\t철책\n"],
   new: "id\ttext\nay\t\ufffd\ufffd\nc\t\ufffd\ufffd\ufffd\ufffd\nd\t\ufffd\ufffd\ufffd\ufffd\n", errors: [2, 3, 4],
   fixed: "id\ttext\nay\t\ufffd\ufffd\nc\t설정\nd\t철책\n"}
a list of two items is aligned:
  {file: list.json, old: "[\n\"a\",\n\"장비합니다\"\n]", new: "[\n\"a\",\n\"?????\"\n]", errors: [3], fixed: old}
bare marks are placed by the lines around them:
  {file: a.txt, old: "пути\nдверь\nМеч\nночь\n", new: "????\nдверь\n???\nночь\n", errors: [1, 3], fixed: old}
a paragraph's other lines are left as they are:
  {file: items.yaml, old: "- id: e\n  t: 'é\n\n    5'\n", new: "- id: e\n  t: '?\n\n    5'\n", errors: [2],
   fixed: old}
a policy makes the old code page sure:
  {file: a.html, with: {entry: "encoding: cp1250"}, old: [cp1250, "<p>łóżko </p>\n<p>dveře</p>\n"],
   new: "<p>\ufffd\ufffd\ufffdko </p>\n<p>dve\ufffde b</p>\n", errors: [1, 2],
   fixed: "<p>\ufffd\ufffd\ufffdko </p>\n<p>dveře b</p>\n"}
a weak line is undone with the rest where none is left:
  {file: a.ini, new: "a=ãÝöõñá Ýêëåéóå\nb=íáé\n", errors: [1], fixed: "a=γέφυρα έκλεισε\nb=ναι\n"}
single letters do not decide the old code page:
  {file: a.po,
   old: [cp1253, "msgid \"c\"\nmsgstr \"Σπαθί\"\n\nmsgid \"d\"\nmsgstr \"\"\n\"Άνοιξ\"\n\"ε την\"\n\" πόρτ\"\n\"α\"\n\nmsgid \"e\"\nmsgstr \"\"\n\"Ασπίδ\"\n\"α\"\n\n"],
   new: "msgid \"c\"\nmsgstr \"Spa??\"\n\nmsgid \"d\"\nmsgstr \"\"\n\"?????\"\n\"e t??\"\n\" p??t\"\n\"a\"\n\nmsgid \"e\"\nmsgstr \"\"\n\"?sp?d\"\n\"a\"\n\n",
   errors: [2, 6, 7, 8, 9, 13, 14], fixed: old}
an old code page that one line speaks against is not written:
  {file: a.ini, old: [cp932, "a=ｾｰﾌﾞ\nd=攻撃開始\n"], new: "a=????\nd=????\n", errors: [1, 2], fixed: old}
a place is counted in escapes as they are spelt:
  {file: deep.yaml, old: "a:\n  t: \"\\u041C\\u0435\\u0447 \"\n",
   new: "a:\n  t: \"\\uFFFD\\uFFFD\\uFFFD\\uFFFD\\uFFFD\n    b!\"\n", errors: [2], spans: [[2, 7, 30]], fixed: new}
a text that is still there is not the source of another:
  {file: items.yaml, old: "- id: a\n  t: Menü\\wählen\n- id: b\n  t: wählen\n",
   new: "- id: nb\n  t: w盲hlen\n- id: b\n  t: wählen\n", errors: [2], spans: [[2, 6, 6]],
   fixed: "- id: nb\n  t: wählen\n- id: b\n  t: wählen\n"}
a finding covers all of the mojibake:
  {file: a.ini, old: "e=\"들어가 봐\"\n", new: "e=\"霌れ柎臧€ 氪?\"\n", errors: [1], spans: [[1, 4, 5]], fixed: old}
a folded text is reported whole on each line:
  {file: a.yaml, old: "c: Мост закрыт\n  на ночь\n",
   new: "c: \ufffd\ufffd\ufffd\ufffd \ufffd\ufffd\ufffd\ufffd\ufffd\ufffd\n  \ufffd\ufffd \ufffd\ufffd\ufffd\ufffd\n",
   errors: [1, 2], spans: [[1, 4, 11], [2, 3, 7]], fixed: old}
an accident that spares the rest is preferred:
  {file: a.ini, old: [utf-16, "d=Tür schließen\n"], new: "d=Tür schlie?en\n", errors: [1], spans: [[1, 4, 10]],
   fixed: old}
a list that was turned keeps its texts:
  {file: a.html, old: "<p>door</p>\n<p>cửa</p>\n<p>door</p>\n<p>cửa</p>\n",
   new: "<p>cß╗¡a</p>\n<p>door</p>\n<p>cß╗¡a</p>\n<p>door</p>\n", errors: [1, 3], spans: [[1, 4, 5], [3, 4, 5]],
   fixed: "<p>cửa</p>\n<p>door</p>\n<p>cửa</p>\n<p>door</p>\n"}
cut mojibake under a new key is lost text:
  {file: a.ini, old: "a=剣\n", new: "ax=鏈ㄣ伄鐩?\n", errors: [1], spans: [[1, 4, 5]], fixed: new}
misread U+FFFD is not undone into other mojibake:
  {file: a.ini, old: "b=공격 시작\n", new: "b=ï¿½ï¿½ï¿½ï¿½\n", errors: [1], fixed: new}
a mark at the end may be the author's:
  {file: a.ini, old: "b=本当に戻る?\ne=は\n", new: "e=ç¸ºï½¯\nb=è\u00ad›ï½¬è\u00a0–è–™â†“è¬Œï½»ç¹§ï¿½??\n", errors: [1, 2],
   fixed: "e=は\nb=è\u00ad›ï½¬è\u00a0–è–™â†“è¬Œï½»ç¹§ï¿½??\n"}
a long line is not cut inside a character:
  {file: a.json,
   new: "{\"c\": \"문을 열고 들어가 봐\", \"d\": \"Zavřít dveře\", \"e\": \"Zapisać postęp\", \"f\": \"Zamknięte drzwi\", \"g\": \"Łódź\", \"h\": \"Zavřít dveře\", \"i\": \"무기\", \"j\": \"문을 열고 들어가 봐\", \"k\": \"철책\"}\n",
   errors: [], fixed: new}
a lone mark in new code is in no doubt:
  {file: notes.cs, old: "j(); // Σπαθί\n", new: "ne(); // ?\nj(); // Spa??\n", errors: [2],
   fixed: "ne(); // ?\nj(); // Σπαθί\n"}
a code page with room for the old text is not ruled out:
  {file: a.txt, old: "на ночь\n\nkůň\n", new: [cp1250, "?? ????\n\nkůň\n"], errors: [1], fixed: old}
the dots of Japanese Windows are marks:
  {file: a.ini, old: [utf-8-sig, "c=장비합니다\n"], new: "c=・･・・鮒・壱共\n", errors: [1], fixed: old}
a new word with a mark and an accent is in doubt:
  {file: a.lua, old: "t = {\na = \"Épée\",\nb = \"°C\",\n}\n",
   new: [gbk, "t = {\na = \"épée\",\nb = \"TERMINé?!\",\n}\n"], errors: [2], warnings: [3],
   fixed: "t = {\na = \"Épée\",\nb = \"TERMINé?!\",\n}\n"}
comments that keep other letters lost their accents by accident:
  {file: notes.cs, old: "d(); // Tür\tSchlüssel\nf(); // Größe\n", new: "d(); // Tur\tSchlussel\nf(); // Große\n",
   errors: [1, 2], fixed: old}
a byte that CP949 has no use for:
  {file: list.json, with: {entry: "encoding: cp1254"}, old: [cp1254, "[\n\"a\",\n\"Kılıç\",\n\"b\",\n\"Başla\"\n]"],
   new: "[\n\"K\uf8f7l洽\",\n\"Ba\uf8f7la\"\n]", errors: [2, 3], fixed: [cp1254, "[\n\"Kılıç\",\n\"Başla\"\n]"]}
a sign's look-alike in a code page is a loss:
  {file: a.ini, old: "e=AMANHÃ…\n", new: [iso8859-1, "e=AMANHÃ.\n"], errors: [1], fixed: old}
a key with marks names nothing:
  {file: deep.yaml, old: "b:\n  t:\n  - 'Выйти?:'\n", new: "b:\n  t:\n  - '??????:'\n", errors: [3], fixed: old}
a blank line that is still there is not given back:
  {file: attr.xml, old: "<t>\n<s id=\"c\" v=\"Çıkış\n\nKapıyı\"/>\n</t>\n",
   new: "<t>\n<s id=\"c\" v=\"ﾃ・ｱkﾄｱﾅ・\n\nKapﾄｱyﾄｱ\"/>\n</t>\n", errors: [2, 4], fixed: old}
U+FFFD is found in a file that is not UTF-8:
  {file: a.ini, new: "a=\ufffd\ufffd\nb=Caf\udce9\n", errors: [1], fixed: new}
U+FFFD is a loss between two revisions in a code page:
  {file: a.ini, old: [cp1252, "a=Café\nb=Tür schließen\nc=Menü\n"], with: {preset: default, entry: "rules: {non-ascii: off}"},
   new: "a=Caf\ufffd\nb=T\udcfcr schlie\udcdfen\nc=Men\udcfc\n", errors: [1], fixed: new}
