"""What kind of character each one is, and how surprising it is to meet it, in bits."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

# Each of these four covers about 96% of the ideographs or syllables in software's messages and comments.
JAPANESE = (
    "一上下不与両並中乱了予事二互交人今仕他付代令以仮件任似位低体何余作使例供依係保信修個倍値停側備像優元先入全公共"
    "内再処出分切列初判別利到制刷刻則削前副割力功加効動勝化区半単印即原去参反取受古句可台右号各合同名向否含告周味呼"
    "命問回囲固国圧在地型埋域基報場境増壁壊変外多大失始子字存安完定実容密対専小少尾展属履左差帰常幅平年床序度座庫廃"
    "延式引張強当形影待後従得御復必応思性息情想意感態成戦戻所手扱承抜択押拒拡持指挿捨採探接描提換撃操改攻放敗数整文"
    "断新方既日旧早昇明易映時普景暗曲更書替最月有期未末本条来析果枠査格桁棄棒検構様標権横機次止正歴死殊残段毎比氏水"
    "求決況法注流消済減渡満準溜滅演漢火灰点無照版物特状独獲率現理環生用由画略番異発登白的目直相省真着瞬知短破確示禁"
    "秒秘称移種積穴空突窒立端競符第等答算管範築系約納素索細終組経結統継続緑線編縦縮繰置署義翻考者背能自致般色花英落"
    "著行表装裏補製複要見規視覧親角解言計記設許訳証試詰詳認語誤説読調論謝識警象負貼質赤起超足蹴身転較辞込近返述追送"
    "逆透途通速造連進遅過達違適選避部配釈重量録鍵長閉開間関防降限除隔際隠集離難電非面音響項順領頭題類風飛験高鳴黄黒"
)
SIMPLIFIED = (
    "一丁三上下不与且丢两个中串临为主么义之也书了事二于互亚些交产享人仅仍从仓他代令以们件任份优会传似但位体何余作佳"
    "使例供依保信修候值假偏做停储像允元先光克入全公共关其具兼内册再写冲决况准出击函分切划列则创初删利别到制前功加务"
    "动助包化匹区十升协单卡印即历压原参及反发取受变口句另只可台右号合吊同名后向吗否含启告员命和响器回因围国图在地址"
    "坏块型域基境增声处备复外多够大太失头套好如始子字存它安完定实客容宽密对寻导封射将小少尔尚尝就尾局层屏展属工左差"
    "已布希带帮常幕平并序库应度建开异弃式引强归当录形影径待得循必志快忽态性总恢息您情想意成或截戳户所手才打执扩找把"
    "护报拉拒择括持挂指按损换据排接控推描提插搜操支收改放效数整文断新方无日旧时明映是显普暂更替最有服望期未本机权束"
    "条来板构析果架某查标栏树校样根格框档检槽模次止正此步死段每比求没法注活流测消添清游源滤点焦然照片版物特状环现理"
    "生用由电界留略登白的监盖盘目直相省看真知短码确磁示禁离私种秒称移程空突窗立端符第等策签简算管类精系素索约级线组"
    "细终经绑结给绝统继续维缀缓编缩缺网置群翻考者而联聚能脚自至致色节若英范获菜藏行补表被装要覆见规视角解触言警计认"
    "议记许设访证识词译试话询该详语误说请读调象负败资赖起超足距跟路跳踪身转软载较辑输边达过运返还这进远连述退送适选"
    "递通速遇道那邮部都配释里重量针钥钮链销锁错键长闭问间阅附际限除隆随隐隔集零需非面音页项顺须预频题颜额首验高默齐"
)
TRADITIONAL = (
    "一三上下不且並中串主之也了事二互些亞交人介仍他代令以件任份伺似但位何作你併使來例供依保信修個們值假偏做停側偵備"
    "傳僅像儲允元充先克入內全兩公共其具冊再出函分切列初別利刪到制則前割功加助動務包化匯區十協卡印即卻原參及反取受另"
    "只叫可右合同名向否含告呼命和員問啟單嗎嘗器回因圍圖在地址垂型域埠執基堆報塊填境增壓壞外多大太失套好如始媒子字存"
    "它安完定家容密實寫寬寸封射將尋對導小少尚就尺尾展層屬工左差已帶常幕平序底度庫廢延建式引強形影待後徑得從復必快忽"
    "性息您情想意態憑憶應成我或截所手才打找把拉拒括持指按捲排掛接控推描提換援損搜撤擇操據擬擴支收改放效敗整數文料斜"
    "新斷方於旗日昇明映是時景暫更替最會有服望期未末本束板析果某查核根格框案條棄業構標模樣樹機檔檢欄權次止正此步歷段"
    "毀母每比水求決沒況法注流消清測游湊源準滑演濾為無焦然照爾片版牙物特狀現理環生產用由界留略畫異當疊疏登發白的監盤"
    "目直相真知短碟確碼示私秒移程種稱空突窗立章端符第等算管節範簡簽籤系級素索細終組結絕給統經維網綴緒線編緩縮總繪繼"
    "續缺置署羅群義翻考者而能自至致與舊般色若英著蓋藏處號螢行衝表被補裝裡製複西要覆見規視覽解觸言計訊記設許註詞詢試"
    "話該詳誌認語誤說調請證識警譯護讀變讓資起超足跟路跳蹤身軟較載輯輸轉述迴追退送透這通速連進運過道達遞遠適選還邊部"
    "都配重量金鈕銷錄錯鍵鎖鏈鑰長閉開間關附限除陽階隔際隨隱集雜離零電需非面音響頁項須預頭題額顏類顯餘首驗體高點鼠齊"
)
KOREAN = (
    "가각간갈감값강같개객갯거건걸검것게겟겠겨격결경계고곳공과관교구국권규그근글금급기긴길까께꾸꿀끝나날남났내낸냅냥"
    "너널넘넣네노놈놓누는능니닌님닙다단닫달담당대더던데덱도독돈돌동되된될됨됩두둔뒤듈드든들듭등디딩따때떤떨또뜨라락"
    "람래랜램량러런럼레렉려력련렬령로록롤료루룹류률르른를름리릭린릴림립링마막만많말맞매맵머먼메멤며면명몇모목몬못무"
    "문물므미밀밋및바반받발방배백뱀버번범법벗베벤벨변별병보복본볼부분불붙뷰브블비빈빌빠사삭산살상새색생서석선설성세"
    "셋션셸소속손송수순술숫스슬습시식신실심십쓰쓸아안않알암압았앞애액야약양어언얼업없었에여역연열였영예오온올옮옵와"
    "완왔외요용우운울움워원위유으은을음응의이인일읽임입있자작잘잠장재잭쟁저적전절점접정제젝젯져졌조족존종좌주죽준줄"
    "중줘즈즉증지직진질집짜째쪽차참창찾채처청체쳐초총최추축출충취치칙카칼캐커컨컬케켓켜코콜쿼퀘크큰클큼키킨킬킷타탈"
    "태택터턴테텍템토통투트특티팅파패퍼페펙편포폭폴표프플피필하한할함합항해핸했행향허험헤현혈형호화확환활회효후흡히"
)

# The letters beyond ASCII that one language uses together, the commonest first.
LATIN_ALPHABETS = (
    "éàèêôîçâûùïëœ",  # French
    "üäößé",  # German
    "óáíúñéü",  # Spanish
    "ãçáíéóõúêâôà",  # Portuguese
    "èàòóùéíìçúï",  # Italian, Catalan
    "äåöøæé",  # Nordic
    "ðáíæóöþúýé",  # Icelandic
    "łżęąśćóńź",  # Polish
    "íářčéýžěšůúňťóď",  # Czech
    "áčíýéťúžľšóňôäď",  # Slovak
    "áéíóöőüúű",  # Hungarian
    "čšžćđ",  # Croatian, Slovene
    "ățșţşîâ",  # Romanian
    "ıçşüğöİ",  # Turkish
    "äõüöšž",  # Estonian
    "āēīšļūņķžģč",  # Latvian
    "šėųįžąčūę",  # Lithuanian
    "đôưáàêóìơíâúăùãòýéũõĩè" + "".join(map(chr, range(0x1EA1, 0x1EFA, 2))),  # Vietnamese
)
COMMONEST_LETTERS = "аеиклнорств" + "αεινοςστρ" + "אהוילמרת" + "التمنوير"
RARER_LETTERS = "жфхцшщъэюёєіїјљњћў" + "βζθξφχψϊϋώ" + "پچکگی"
COMMON_SIGNS = "\xa0¡§©«®°·»¿×–—‘’“”„•…€£™→\u202f\ufeff"
BORDERS = "─│┌┐└┘├┤┬┴┼═║╔╗╚╝"
COMMON_WIDE_SIGNS = "\u3000、。「」『』【】《》・！（），．：；？～"


# A kind is a script and a role, such as "CYRILLIC lower". These have no case, or belong to no script.
HAN, KANA, HANGUL = "HAN letter", "KANA letter", "HANGUL letter"
NARROW_KANA, NARROW_SUFFIX = "NARROW letter", "NARROW mark"
PLAIN, SIGN, WIDE_SIGN, RARE_SIGN, JUNK = " plain", " sign", " wide", " rare", " junk"

# For each way to write ideographs: its frequent ones, its code page, and the codes of its everyday level there.
_IDEOGRAPH_SETS = (
    (JAPANESE, "cp932", b"\x88\x9f", b"\x98\x72"),
    (SIMPLIFIED, "gb2312", b"\xb0\xa1", b"\xd7\xf9"),
    (TRADITIONAL, "cp950", b"\xa4\x40", b"\xc6\x7e"),
)
EVERYDAY_IDEOGRAPH = 13.0  # One of about 8,000.
LONG_TEXT = 1 << 18  # From this length a pattern of characters repays its compiling.
_remembered = lru_cache(1 << 16)


@cache
def commonest() -> frozenset[str]:
    """Of East Asian writing."""
    kana_and_jamo = "".join(map(chr, [*range(0x3041, 0x30FF), *range(0x3131, 0x3164)]))
    return frozenset(JAPANESE + SIMPLIFIED + TRADITIONAL + KOREAN + kana_and_jamo)


def characters_of(texts: Iterable[str]) -> set[str]:
    """A pattern passes over those that are known ten times as fast as `set` does."""
    found, known, since = set[str](), None, 0
    for text in texts:
        for start in range(0, len(text), LONG_TEXT):
            if since >= LONG_TEXT:
                known, since = re.compile(f"[{re.escape(''.join(found))}]+"), 0
            rest = known.sub("", text[start : start + LONG_TEXT]) if known else text[start : start + LONG_TEXT]
            found.update(rest)
            since += len(rest)
    return found


@_remembered
def class_of(character: str) -> str:
    if character.isascii():
        return "ASCII lower" if character.islower() else "ASCII upper" if character.isupper() else PLAIN
    if "\u3400" <= character <= "\u9fff" or "\uf900" <= character <= "\ufaff" or character == "々":
        return HAN
    if "\uac00" <= character <= "\ud7a3":
        return HANGUL
    if character in COMMON_WIDE_SIGNS:
        return WIDE_SIGN
    if "\u3041" <= character <= "\u30ff":
        return KANA
    if "\uff66" <= character <= "\uff9f":
        return NARROW_SUFFIX if "ｧ" <= character <= "ｰ" or character in "ﾞﾟ" else NARROW_KANA
    category = unicodedata.category(character)
    if character > "\uffff" and category in ("So", "Cn") and "\U0001f000" <= character <= "\U0001faff":
        return SIGN  # Emoji, those newer than this Python among them.
    if character == "\uf8ff" or "\uffa0" <= character <= "\uffdc":  # Apple's logo, and narrow Hangul letters.
        return RARE_SIGN
    if category in ("Cc", "Cn", "Co", "Cs") or character == "\ufffd":
        return JUNK
    if character in COMMON_SIGNS or character in "\u200c\u200d\u200e\u200f\ufe0f،؟।":
        return SIGN
    if "\u2190" <= character <= "\u27bf" or "\u3000" <= character <= "\u33ff" or "\uff01" <= character <= "\uff5e":
        return RARE_SIGN if character in "∂∆∏∑√∞∫≈≠≤≥◊" else WIDE_SIGN  # MacRoman is full of the former.
    if category[0] not in "LM" or category == "Lm" or character in "ªºµƒﬁﬂ":
        return RARE_SIGN
    script = unicodedata.name(character, "OTHER").split()[0]
    role = {"Ll": "lower", "Lu": "upper"}.get(category, "mark" if category[0] == "M" else "letter")
    return f"{script} {role}"


@_remembered
def rarity(character: str) -> float:
    """For an ideograph, in the language where it is least rare."""
    kind = class_of(character)
    if character.isascii():
        return 0
    if kind == HAN:
        return min(ideograph_rarities(character))
    if kind == HANGUL:
        return 7.5 if character in KOREAN else 13.5 if len(character.encode("euc_kr", "ignore")) == 2 else 21
    if kind == KANA:
        return 14 if character in "ゎゐゑヮヰヱヵゝゞヽヾ゛゜" else 6
    if kind == WIDE_SIGN:
        return 6 if character in COMMON_WIDE_SIGNS + BORDERS else 12
    if "\u02b0" <= character <= "\u02ff" and character not in "ʻʼˆ˜":
        return 22  # Phonetic signs, which double-byte text often makes by chance in UTF-8.
    if kind in _RARITY_OF_KIND:
        return _RARITY_OF_KIND[kind]
    return _letter_rarity(character, kind) + (2 if kind.endswith("upper") else 0)


_RARITY_OF_KIND = {NARROW_KANA: 6.5, NARROW_SUFFIX: 5.5, SIGN: 8.0, RARE_SIGN: 12.0, JUNK: 24.0}


def _letter_rarity(letter: str, kind: str) -> float:
    small, script = letter.lower()[0], kind.split()[0]
    if script == "LATIN":
        return 9 if small <= "\u017f" or any(small in alphabet for alphabet in LATIN_ALPHABETS) else 18
    if small in COMMONEST_LETTERS:
        return 4
    if script in ("CYRILLIC", "GREEK", "HEBREW", "ARABIC"):
        everyday = "а" <= small <= "я" or "ά" <= small <= "ώ" or "א" <= small <= "ת" or "ء" <= small <= "ي"
        return 8 if small in RARER_LETTERS else 5 if everyday else 12
    # These two fill codes that other text hits by chance in UTF-8, and are seldom written.
    return 14 if script in ("SYRIAC", "NKO", "COPTIC") else 7


@_remembered
def ideograph_rarities(ideograph: str) -> tuple[float, ...]:
    """In Japanese, in simplified Chinese and in traditional Chinese."""
    rarities = []
    for commonest, codec, first, last in _IDEOGRAPH_SETS:
        code = ideograph.encode(codec, "ignore")
        is_everyday = first <= code <= last or ideograph == "々"
        rarities.append(8.5 if ideograph in commonest else EVERYDAY_IDEOGRAPH if is_everyday else 18 if code else 21)
    return tuple(rarities)
