"""Which bytes each Windows code page takes for the first half of a character."""

UTF8 = 65001

SHIFT_JIS_LEADS = bytes([*range(0x81, 0xA0), *range(0xE0, 0xFD)])
FULL_RANGE_LEADS = bytes(range(0x81, 0xFF))

LEADS_BY_PAGE = {932: SHIFT_JIS_LEADS, 936: FULL_RANGE_LEADS, 949: FULL_RANGE_LEADS, 950: FULL_RANGE_LEADS}
CODEC_BY_PAGE = {932: "cp932", 936: "gbk", 949: "cp949", 950: "cp950"}
LOCALE_BY_PAGE = {932: "Japanese", 936: "Simplified Chinese", 949: "Korean", 950: "Traditional Chinese"}
KNOWN_PAGES = (*LEADS_BY_PAGE, 437, 850, 852, 866, 874, *range(1250, 1259), 28591, UTF8)

# The encodings in which 0x5C can be the second byte of a character.
LEADS_BY_CODEC = {
    **dict.fromkeys(("cp932", "shift_jis_2004", "shift_jisx0213"), SHIFT_JIS_LEADS),
    **dict.fromkeys(("gbk", "gb18030", "cp950", "big5hkscs", "johab"), FULL_RANGE_LEADS),
}
