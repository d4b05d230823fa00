"""The ways in which people write one and the same name."""

import re
import unicodedata

_ENGLISH_ENDINGS = (
    *(("s$", ""), ("es$", ""), ("ies$", "y"), ("ves$", "f"), ("men$", "man")),
    *(("$", "s"), ("$", "es"), ("y$", "ies"), ("leaf$", "leaves")),
)

# Everyday wording, and the game's own for it.
_REWORDINGS = (
    ("^blocksof", "blockof"),
    ("^wood(?=pick|axe|shovel|hoe|sword)", "wooden"),
    ("^gold(?=pick|axe|shovel|hoe|sword|helmet|chestplate|leggings|boots|apple|carrot)", "golden"),
    ("pick$", "pickaxe"),
    ("grey", "gray"),
    ("armour", "armor"),
    ("矿$", "矿石"),
    ("^深板岩(?=.+矿)", "深层"),
    ("(镐|稿)(子|头)?$", "镐"),
    ("斧(子|头)$", "斧"),
    ("铲子?$", "锹"),
    ("锄头$", "锄"),
    ("^(木|石|铁|金|钻石)(头|制|质)", r"\1"),
    ("^合金", "下界合金"),
    ("^地狱", "下界"),
    ("岩浆", "熔岩"),
    ("半砖$", "台阶"),
    ("橡木板", "橡木木板"),
    ("橡木(?=树)", "橡树"),
    ("土豆", "马铃薯"),
    ("粘", "黏"),
    ("萤石", "荧石"),
    ("凋零", "凋灵"),
    ("^浅", "淡"),
    ("^粉色", "粉红色"),
    ("^([白橙黄灰青紫蓝棕绿红黑])(?!色)", r"\1色"),
    ("(?<=色)玻璃", "染色玻璃"),
)


def plain(text: str) -> str:
    """The text in lower case and ordinary width, without its namespace or outer spaces."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return re.sub(r"^\W*minecraft\s*:", "", folded).strip()


def key_of(text: str) -> str:
    """What is left to compare: letters, their marks and digits."""
    return "".join(char for char in plain(text) if unicodedata.category(char)[0] in "LMN")


def respellings(key: str) -> list[str]:
    """The key, then what else its writer may have meant, the smallest change first."""
    keys = [key, *(re.sub(ending, other, key) for ending, other in _ENGLISH_ENDINGS)]
    for everyday, official in _REWORDINGS:
        keys += [re.sub(everyday, official, known) for known in keys if re.search(everyday, known)]
    return list(dict.fromkeys(keys))
