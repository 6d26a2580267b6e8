"""The marks that end, pause, open and close, and the scripts that are written without spaces.

The lists of marks are Unicode's properties, written out because looking them up would slow every
start. A test holds each equal to its property. They are plain strings: escape them for a pattern.
"""


def _characters(code_points: str) -> str:
    spans = (span.partition("-") for span in code_points.split())
    codes = (range(int(first, 16), int(last or first, 16) + 1) for first, _, last in spans)
    return "".join(chr(code) for span in codes for code in span)


# Thai ends its phrases and sentences with a space. The word before such a space ends in this mark.
PHRASE_END = "\xa0"

_SENTENCE_TERMINAL = _characters(
    "21 2e 3f 589 61d-61f 6d4 700-702 7f9 837 839 83d-83e 964-965 104a-104b 1362 1367-1368 166e "
    "1735-1736 17d4-17d5 1803 1809 1944-1945 1aa8-1aab 1b4e-1b4f 1b5a-1b5b 1b5e-1b5f 1b7d-1b7f "
    "1c3b-1c3c 1c7e-1c7f 2024 203c-203d 2047-2049 2cf9-2cfb 2e2e 2e3c 2e53-2e54 2e60-2e61 3002 "
    "a4ff a60e-a60f a6f3 a6f7 a876-a877 a8ce-a8cf a92f a9c8-a9c9 aa5d-aa5f aaf0-aaf1 abeb fe12 "
    "fe15-fe16 fe52 fe56-fe57 ff01 ff0e ff1f ff61 10a56-10a57 10f55-10f59 10f86-10f89 11047-11048 "
    "110be-110c1 11141-11143 111c5-111c6 111cd 111de-111df 11238-11239 1123b-1123c 112a9 "
    "113d4-113d5 1144b-1144c 115c2-115c3 115c9-115d7 11641-11642 1173c-1173e 11944 11946 "
    "11a42-11a43 11a9b-11a9c 11c41-11c42 11ef7-11ef8 11f43-11f44 16a6e-16a6f 16af5 16b37-16b38 "
    "16b44 16d6e-16d6f 16e98 1bc9f 1da88"
)
SENTENCE_ENDS = _SENTENCE_TERMINAL + "…"
# Commas, colons and their like: the rest of Terminal_Punctuation.
PAUSES = _characters(
    "2c 3a-3b 37e 387 5c3 60c 61b 703-70a 70c 7f8 830-835 838 83a-83c 85e e5a-e5b f08 f0d-f12 "
    "1361 1363-1366 16eb-16ed 17d6 17da 1802 1804-1805 1808 1b5d 1c3d-1c3f 2e41 2e4c 2e4e-2e4f "
    "3001 a4fe a60d a6f4-a6f6 a9c7 aadf fe50-fe51 fe54-fe55 ff0c ff1a-ff1b ff64 1039f 103d0 10857 "
    "1091f 10af0-10af5 10b3a-10b3f 10b99-10b9c 11049-1104d 1123a 1144d 1145a-1145b 115c4-115c5 "
    "11aa1-11aa2 11c43 11c71 12470-12474 16b39 16e97 1da87 1da89-1da8a"
)
_OPEN_PUNCTUATION = _characters(
    "28 5b 7b f3a f3c 169b 201a 201e 2045 207d 208d 2308 230a 2329 2768 276a 276c 276e 2770 2772 "
    "2774 27c5 27e6 27e8 27ea 27ec 27ee 2983 2985 2987 2989 298b 298d 298f 2991 2993 2995 2997 "
    "29d8 29da 29fc 2e22 2e24 2e26 2e28 2e42 2e55 2e57 2e59 2e5b 2e62 3008 300a 300c 300e 3010 "
    "3014 3016 3018 301a 301d fd3f fe17 fe35 fe37 fe39 fe3b fe3d fe3f fe41 fe43 fe47 fe59 fe5b "
    "fe5d ff08 ff3b ff5b ff5f ff62"
)
_CLOSE_PUNCTUATION = _characters(
    "29 5d 7d f3b f3d 169c 2046 207e 208e 2309 230b 232a 2769 276b 276d 276f 2771 2773 2775 27c6 "
    "27e7 27e9 27eb 27ed 27ef 2984 2986 2988 298a 298c 298e 2990 2992 2994 2996 2998 29d9 29db "
    "29fd 2e23 2e25 2e27 2e29 2e56 2e58 2e5a 2e5c 2e63 3009 300b 300d 300f 3011 3015 3017 3019 "
    "301b 301e-301f fd3e fe18 fe36 fe38 fe3a fe3c fe3e fe40 fe42 fe44 fe48 fe5a fe5c fe5e ff09 "
    "ff3d ff5d ff60 ff63"
)
# The other Quotation_Marks, which face either way by language, and the marks of emphasis.
_EITHER_WAY = "\"'«»‘’‛“”‟‹›＂＇*_"
OPENING_MARKS = _OPEN_PUNCTUATION + _EITHER_WAY
CLOSING_MARKS = _CLOSE_PUNCTUATION + _EITHER_WAY

# The marks that a text must keep in pairs, each with the one that closes it. Rarer brackets are
# mostly parts of drawn faces. Project Gutenberg's _italics_ pair up as quotes do.
BRACKETS = dict(zip("([{（［「『《〈【〔", ")]}）］」』》〉】〕", strict=True))
QUOTES = dict(zip("\"“„”«»'‘‚‹›_", "\"”“”»«'’‘›‹_", strict=True))
PAIRED_MARKS = "".join(opener + closer for opener, closer in (BRACKETS | QUOTES).items())

# The scripts are ranges, to put between the brackets of a pattern. Korean is written with spaces.
THAI = "\u0e01-\u0e3a\u0e40-\u0e5b"
KANA = "\u3041-\u30ff\u31f0-\u31ff\uff66-\uff9f"
HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_WIDE_PUNCTUATION = "\u3001-\u301f\uff01-\uff0f\uff1a-\uff20\uff3b-\uff40\uff5b-\uff65"
UNSPACED = THAI + KANA + HAN + _WIDE_PUNCTUATION
# Chinese and Japanese share this punctuation with spaced scripts, but set no space beside it.
SHARED_PUNCTUATION = "“”‘’…—"
