"""Edits that are spelt out: the kinds that public histories have, the faults that were found, and what is no damage."""

from samples import source, table

from support.edits.accidents import ACCIDENTS
from support.edits.case import Case, encoded
from support.edits.code_pages import PAGE_OF
from support.edits.forms import FORMS

CSV = FORMS["csv"].write


def marks(text):
    return text.encode("ascii", "replace").decode()


def misread(text, actual, read_as, errors="replace"):
    return text.encode(actual).decode(read_as, errors)


def damaged(name, file, old, new, whole=None, was="utf-8", now="utf-8", **fields):
    pages = [None if "utf" in codec else codec for codec in (was, now)]
    new = new if isinstance(new, bytes) else encoded(new, now)
    return Case(name, file, old and encoded(old, was), new, whole or old, None, *pages, **fields)


def sound(name, file, old, new, **options):
    return damaged(name, file, old, new, **options)._replace(whole=None)


def cases(page):
    for group in (source_code(page), rare_accidents(), small_losses(), with_edits(), half_repaired(), new_files(page)):
        yield from group
    yield from sound_edits()
    yield from sound_conversions()
    yield from glyph_lists()


def source_code(page):
    files = ["Gate.cs", "gate.cpp", "Gate.java", "gate.py", "gate.lua", "notes.md"]
    languages = (
        "ko ru ja ko zh_TW zh_CN pt_BR de pl uk ja zh_CN ko fr es sv ru zh_CN de fr ru ko ja de zh_CN ja tr he th"
    )
    for number, ((name, accident), language) in enumerate(zip(ACCIDENTS.items(), languages.split(), strict=True)):
        file, own = files[number % len(files)], PAGE_OF[language]
        text = source(file, language)
        new = accident.damage(text, page, own)
        new = page(accident.saved_as).encode(new) if accident.saved_as else encoded(new, "utf-8")
        if accident.zeroes_from is not None:
            new = new[: int(len(new) * accident.zeroes_from)].ljust(len(new), b"\0")
        was = f"cp{own}" if accident.starts_in_own_page else "utf-8"
        now = f"cp{accident.saved_as}" if accident.saved_as else "utf-8"
        yield damaged(f"{language} {file} {name}", file, text, new, was=was, now=now)


def rare_accidents():
    ja, ko, zh, de = (source("Gate.cs", language) for language in ("ja", "ko", "zh_CN", "de"))
    for name, old, was, new in [
        ("a mark for each byte", ja, "utf-8", marks(misread(ja, "utf-8", "latin-1"))),
        ("a mark for each byte of a code page", ko, "cp949", marks(misread(ko, "cp949", "latin-1"))),
        ("read as UTF-8, saved as ASCII", ja, "cp932", marks(misread(ja, "cp932", "utf-8"))),
        ("932 read as 936", ja, "cp932", misread(ja, "cp932", "gbk")),
        ("UTF-8 read as EUC-KR", ko, "utf-8", misread(ko, "utf-8", "euc_kr")),
        ("UTF-8 read as EUC-JP", de, "utf-8", misread(de, "utf-8", "euc_jp")),
        ("1252 read as Latin-1", "Tip=It’s the smith’s café\n", "cp1252", "Tip=It\x92s the smith\x92s café\n"),
        ("converted rightly, then read as UTF-8", zh, "utf-8", misread(zh, "gbk", "utf-8")),
        ("converted rightly, then read as 936", zh, "gbk", misread(zh, "utf-8", "gbk")),
        ("converted to 936, then read as 1252", zh, "utf-8", misread(zh, "gbk", "cp1252")),
        ("U+FFFD read again as 949", ko, "cp949", misread(misread(ko, "cp949", "utf-8"), "utf-8", "cp949")),
        ("a character cut at the end of a buffer", ko, "utf-8", ko.replace("늑", "\ufffd" * 3)),
        ("a reader that skips two bytes", de, "cp1252", de.replace("ück", "\ufffd").replace("ür ", "\ufffd")),
        (
            "a space lost after a mark",
            "// Rest — then run\n// Hide — or not\n",
            "utf-8",
            "// Rest 鈥?then run\n// Hide 鈥?or not\n",
        ),
        (
            "apostrophes read as UTF-8",
            "// L’ascia dell’orco\n// Un’altra\n",
            "cp1252",
            "// L\ufffdascia dell\ufffdorco\n// Un\ufffdaltra\n",
        ),
        ("an emoji lost through 932", ja + "// ⭐ 村\n", "utf-8", ja + "// ? 村\n"),
        ("wide brackets given look-alikes", "// 攻撃（弱）\n// 防御（強）\n", "utf-8", "// ??(?)\n// ??(?)\n"),
        ("look-alikes beside marks", "// Młot\n// Открыть дверь\n", "utf-8", "// Mlot\n// ??????? ?????\n"),
        ("old damage damaged again", misread(zh, "gbk", "utf-8") + "// 村庄设置\n", "utf-8", None),
    ]:
        yield damaged(name, "Gate.cs", old, new or marks(old), was=was)
    es = source("gate.py", "es")
    yield damaged("Mac Roman read as UTF-8", "gate.py", es, misread(es, "mac_roman", "utf-8"), was="mac_roman")
    some = bytes(byte if byte < 0x80 or at % 2 else ord("?") for at, byte in enumerate(ja.encode()))
    yield damaged("some bytes of each character kept", "Gate.cs", ja, some)
    line = ",".join(f'"k{number}":"村の門{number}"' for number in range(60))
    yield damaged("one long line", "a.json", f"{{{line}}}", marks(f"{{{line}}}"))
    mixed = source("menu.ini", "de").encode("cp1252") + "Cafe=Café\n".encode()
    whole = source("menu.ini", "de") + "Cafe=Café\n"
    yield Case("a line of UTF-8 in a file that is converted", "a.ini", mixed, mixed.decode("cp1252").encode(), whole)
    hr = "1\n00:00:02,000 --> 00:00:04,000\nKovač će doći noću.\n\n"
    hr += "2\n00:00:05,000 --> 00:00:07,000\nČuvaj leđa, već sviće.\n"
    yield damaged("1250 subtitles converted as 1252", "a.srt", hr, misread(hr, "cp1250", "cp1252"), was="cp1250")
    code = "class Lever {\n  int turns = 4;\n}\n"
    yield damaged("plain code zeroed", "Lever.cs", code, bytes(len(code)))


def small_losses():
    for name, file, old in [
        ("a unit after a number", "Shop.cs", 'var price = "800円";\n'),
        ("a letter and a unit in literals", "Hud.cs", 'var a = "Größe: %d";\nvar b = "%d個";\n'),
        ("a currency sign", "shop.ini", "[Shop]\nRope=7€\n"),
        ("the end of a word", "inn.cpp", "// meet at the café\nint room;\n"),
        ("a name in a comment", "inn.cpp", "// After Bézier\nint curve;\n"),
        ("a copyright sign", "inn.cpp", "// Copyright © 2019\nint room;\n"),
        ("a dash between spaces", "inn.cpp", "int room;  // empty — for now\n"),
        ("an ellipsis in brackets", "use.txt", "Usage: pack […]\n"),
        ("a mark that starts a literal", "Log.cs", 'Log("✓ Saved");\n'),
        ("a unit beside a typed ???", "Shop.cs", 'var price = "800円"; // ???\n'),
    ]:
        yield damaged(name, file, old, marks(old))
    yield damaged("one accent of two", "it.ini", "Go=Laggiù c'è\n", "Go=Laggi? c'è\n")
    yield damaged("one letter among kept ones", "es.ini", "A=Vacío\nB=Portón\n", "A=Vac?o\nB=Portón\n")


def with_edits():
    menu = source("menu.ini", "ja")
    for name, whole, loses_new_text in [
        ("a row added", menu + "Smith=鍛冶屋を訪ねる\n", True),
        ("a row replaced by one as long", menu.replace("Attack=攻撃", "Flee=逃走"), True),
        ("a row reworded", menu.replace("扉を開ける", "扉をそっと開ける"), True),
        ("a row deleted among look-alikes", menu.replace("Defend=防御\n", ""), False),
        ("rows swapped", menu.replace("Attack=攻撃\nDefend=防御", "Defend=防御\nAttack=攻撃"), False),
        ("a key renamed", menu.replace("Door=", "OpenDoor="), False),
        ("spaces and a plain row added", menu.replace("=", " = ") + "Speed = 3\n", False),
    ]:
        yield damaged(f"marks, and {name}", "menu.ini", menu, marks(whole), whole, loses_new_text=loses_new_text)
    old, whole = (FORMS["po"].write(table("ja", rows)) for rows in ((3, 0, 7, 1), (3, 1, 7, 0)))
    yield damaged("marks, and PO entries swapped", "ja.po", old, marks(whole), whole)
    old = "// 攻撃\nHit();\n// 防御\nBlock();\n// 終了\nQuit();\n"
    for name, whole in [
        ("a commented call deleted", old.replace("// 攻撃\nHit();\n", "")),
        ("commented calls moved", "// 終了\nQuit();\n// 攻撃\nHit();\n// 防御\nBlock();\n"),
    ]:
        yield damaged(f"marks, and {name}", "Act.cs", old, marks(whole), whole)
    whole = "a();\n// 攻撃\n// 終了\nb();\n"
    old = whole.replace("// 終了", "// 防御\n// 終了")
    yield damaged("marks, and one of three alike deleted", "Act.cs", old, marks(whole), whole, is_undecidable=True)
    old = source("Gate.cs", "ko")
    whole = old.replace("int tries;", "long tries = 3;").replace("  ", "\t")
    yield damaged("U+FFFD, and code edited", "Gate.cs", old, misread(whole, "cp949", "utf-8"), whole, was="cp949")
    whole = old.replace("불을 피우세요", "모닥불을 꼭 피우세요")
    new = whole.replace("늑", "\ufffd\ufffd")
    yield damaged("a cut character on a reworded line", "Gate.cs", old, new, whole, is_undecidable=True)
    old, whole = "Rest(); // 休む\n", "Rest(); // 宿屋で体力を回復する\n"
    new = misread(whole, "utf-8", "cp932")
    yield damaged("a comment replaced by mojibake", "Inn.cs", old, new, whole, loses_new_text=True)
    old = FORMS["unity"].write(table("ko", (3, 7)))
    lost = {key: row | {"ko": misread(row["ko"], "cp949", "utf-8")} for key, row in table("ko", (3, 7)).items()}
    yield damaged("U+FFFD in Unity's escapes", "Tip.asset", old, FORMS["unity"].write(lost))._replace(form="unity")


def half_repaired():
    old = CSV(table("ja ko"))
    lines = old.splitlines(keepends=True)
    yield damaged("half the rows repaired", "a.csv", old, "".join(lines[:4]) + marks("".join(lines[4:])))
    yield damaged("all but one row repaired", "a.csv", old, old.replace(lines[2], marks(lines[2])))
    yield damaged("all but one cell repaired", "a.csv", old, old.replace("문 열기", "? ??"))
    yield damaged("all but one short cell repaired", "a.csv", old, old.replace("종료", "??"))
    yield damaged("one column repaired", "a.csv", old, old.encode("cp932", "replace").decode("cp932"))
    old = CSV(table("ru pl"))
    yield damaged(
        "all but the best-fit letters repaired", "a.csv", old, old.translate(str.maketrans("ńęźłść", "nezlsc"))
    )
    yield damaged("all but one cell of mojibake repaired", "a.csv", old, old.replace("Wyjdź", "WyjdÅº"))
    old = source("Gate.cs", "zh_CN")
    yield damaged("all but one comment repaired", "Gate.cs", old, old.replace("铁匠的锤子", "?????"))


def new_files(page):
    for file, language, accident in [
        ("menu.ini", "ru", "read as 1251"),
        ("menu.ini", "pl", "read as 1250"),
        ("notes.md", "fr", "read as 437"),
        ("notes.md", "de", "read as 850"),
        ("notes.md", "ja", "read as 1252"),
        ("gate.lua", "es", "read as 1252 twice"),
        ("notes.md", "fr", "char cast to wide"),
        ("Gate.cs", "ko", "read as UTF-8"),
        ("Gate.cs", "zh_CN", "read as UTF-8, then as 936"),
    ]:
        whole = source(file, language)
        new = ACCIDENTS[accident].damage(whole, page, PAGE_OF[language])
        yield damaged(f"new {language} {file} {accident}", file, None, new, whole, loses_new_text="UTF-8" in accident)
    whole = FORMS["po"].write(table("ja"))
    yield damaged("a first delivery of marks", "ja.po", None, marks(whole), whole, loses_new_text=True)


def sound_edits():
    ja, menu = source("Gate.cs", "ja"), source("menu.ini", "ja")
    english = "// Light a fire early\nclass Gate {\n  // Open it?\n  void Open() { Say(locked ? closed : full); }\n}\n"
    for name, file, old, new in [
        ("comments put into English", "Gate.cs", ja, english),
        ("English put into Japanese", "Gate.cs", english, ja),
        ("one language put into another", "menu.ini", menu, source("menu.ini", "zh_CN")),
        ("Russian put into Ukrainian", "menu.ini", source("menu.ini", "ru"), source("menu.ini", "uk")),
        ("a comment deleted", "Gate.cs", ja, ja.replace(" // 鍛冶屋の金づち", "")),
        ("a comment reworded", "Gate.cs", ja, ja.replace("扉を開ける", "扉は開くのか?")),
        ("a comment replaced by ???", "Gate.cs", ja, ja.replace("扉を開ける", "???")),
        ("an unknown speaker", "a.ini", menu + "Speaker=鍛冶屋\n", menu + "Speaker=???\n"),
        ("an unknown speaker added", "a.ini", menu, menu + "Speaker=???\n"),
        ("an unknown speaker in wide marks", "a.ini", menu + "Speaker=鍛冶屋\n", menu + "Speaker=？？？\n"),
        ("a placeholder", "a.ini", menu + "Clock=未定\n", menu + "Clock=??:??\n"),
        ("a ternary for a comment", "a.cs", "hp = full; // 満\n", "hp = full ? max : low;\n"),
        ("?? for a comment", "a.cs", "name = given; // 名前\n", "name = given ?? other;\n"),
        ("?? where a dash was", "a.ts", "// One slot — for now\n", "const slot = kept.slot ?? spare;\n"),
        (
            "SQL parameters",
            "a.py",
            "run(\"insert into t values ('村', '橋')\")\n",
            'run("insert into t values (?, ?)", a, b)\n',
        ),
        ("punctuation made plain", "a.ini", "A=Leaving…\nB=Sure？\n", "A=Leaving?\nB=Sure?\n"),
        ("typography made plain", "a.md", "The smith’s “best” axe — sold…\n", 'The smith\'s "best" axe - sold...\n'),
        ("an accent corrected", "a.ini", "A=Arréter\nB=Fermè\n", "A=Arrêter\nB=Fermé\n"),
        (
            "an accent dropped from a word",
            "a.md",
            "A naïve guard.\nThe café is shut.\n",
            "A naive guard.\nThe café is shut.\n",
        ),
        ("marks typed in Japanese", "a.ini", "Ask=本当に戻ります\n", "Ask=本当に?戻りますか??\n"),
        ("marks typed in Spanish", "a.ini", "Ask=Quién va\n", "Ask=¿¿¿Quién va???\n"),
        ("mojibake repaired", "Gate.cs", misread(source("Gate.cs", "fr"), "utf-8", "cp1252"), source("Gate.cs", "fr")),
        ("marks repaired", "Gate.cs", marks(ja), ja),
        ("old marks partly repaired", "a.ini", marks(menu), marks(menu).replace("Quit=??", "Quit=終了")),
        ("U+FFFD repaired", "a.ini", "A=T\ufffdr\n", "A=Tür\n"),
        ("Cyrillic mojibake repaired", "a.ini", "A=Portгo\nB=Opзгo\n", "A=Portão\nB=Opção\n"),
        ("a garbled space repaired", "a.ini", "A=Qui va làÂ\xa0?\n", "A=Qui va là ?\n"),
        ("code edited beside old marks", "Gate.cs", marks(ja), marks(ja).replace("int tries", "long tries")),
        ("a comment about U+FFFD", "a.cs", "// 못 읽는 바이트는 버립니다\n", "// 못 읽는 바이트는 \ufffd로 바꿉니다\n"),
        ("a table that undoes mojibake", "Mend.cs", None, 'var pairs = new[] {\n  ("â€™", "’"),\n  ("Ã©", "é"),\n};\n'),
        ("a test for a misread BOM", "bom.py", "x = 1\n", 'x = 1\nif line.startswith("ï»¿"):\n    line = line[3:]\n'),
        ("a test for U+FFFD", "a.cs", "bool bad;\n", 'bool bad = text.Contains("\ufffd");\n'),
        ("a document about mojibake", "a.md", None, "If `é` shows as `Ã©`, UTF-8 was read as Windows-1252.\n"),
        ("Apple's logo", "a.strings", '"tv" = "TV";\n', '"tv" = "\uf8ff TV";\n'),
        ("a Korean word that could be mojibake", "ko.json", None, '{"wall": "철책"}\n'),
        ("colour codes", "a.ini", "A=Gold\n", "A=§YGold§!\nB=§RÉpée§!\n"),
        ("literals given escapes", "a.cs", 'var a = "攻撃";\n', 'var a = "\\u653b\\u6483";\n'),
        ("escapes spelt out", "a.cs", 'var a = "T\\u00fcr";\n', 'var a = "Tür";\n'),
        ("text moved to a table", "a.cs", 'Say("橋は通行止めです。");\n', "Say(Text.Get(id)?.Value ?? none);\n"),
    ]:
        yield sound(name, file, old, new)
    named, hidden = menu + "Speaker=鍛冶屋\n", menu + "Speaker=???\n"
    yield sound("an edit after a name was hidden", "a.ini", hidden, hidden + "Speed=3\n", older=named.encode())


def sound_conversions():
    for language in ("ja", "ko", "zh_CN", "zh_TW", "ru", "cs", "fr", "tr", "el", "he", "ar"):
        text, page = source("menu.ini", language), f"cp{PAGE_OF[language]}"
        yield sound(f"{language} converted to UTF-8", "menu.ini", text, text, was=page)
    for language in ("ko", "zh_CN", "uk", "de"):
        text, page = source("menu.ini", language), f"cp{PAGE_OF[language]}"
        yield sound(f"{language} converted from UTF-8 and edited", "menu.ini", text, text + "Speed=3\n", now=page)
    for name, text, page in [
        ("one short Chinese word", "A=木头\n", "gbk"),
        ("box drawing", "╔═══╦═══╗\n║ x ║ y ║\n╚═══╩═══╝\n", "cp850"),
        ("a rule of macrons", "; " + "¯" * 30 + "\n", "cp1252"),
        ("lone letters", "".join(f"Glyph {letter}: 8\n" for letter in "éñüåøçßðþ"), "cp1252"),
        ("a list of accents", 'vowels = "âäàéèêëîïôöùûü" # accentuées\n', "cp1252"),
    ]:
        yield sound(f"{name} converted to UTF-8", "a.txt", text, text, was=page)
    text = source("menu.ini", "ko")
    yield sound("UTF-16 converted to UTF-8", "menu.ini", text, text, was="utf-16")


def glyph_lists():
    def rows(codec, first, last):
        codes = (bytes([lead, trail]) for lead in range(first, last + 1) for trail in range(0xA1, 0xFF))
        return "".join(code.decode(codec, "ignore") for code in codes if len(code.decode(codec, "ignore")) == 1)

    for name, glyphs in [
        ("the Hangul of KS X 1001", rows("euc_kr", 0xB0, 0xC8)),
        ("the first kanji of JIS X 0208", rows("euc_jp", 0xB0, 0xB5)),
        ("the first hanzi of GB 2312", rows("gb2312", 0xB0, 0xB5)),
        ("Latin-1", "".join(map(chr, range(0xA1, 0x100)))),
        ("Latin-1's signs", "".join(map(chr, range(0xA1, 0xC0)))),
        ("1251", bytes(range(0x80, 0x100)).decode("cp1251", "ignore").replace("\xa0", "")),
        ("437", bytes(range(0x80, 0xFF)).decode("cp437")),
        ("half-width kana", "".join(map(chr, range(0xFF61, 0xFFA0)))),
    ]:
        yield sound(f"a font's list of {name}", "glyphs.txt", None, glyphs + "\n")
