"""The sets of names that the game builds by rule: colours, woods and what is made of them."""

COLOURS = (
    *("white", "orange", "magenta", "light_blue", "yellow", "lime", "pink", "gray"),
    *("light_gray", "cyan", "purple", "blue", "brown", "green", "red", "black"),
)
TREES = (
    *("oak", "birch", "spruce", "jungle", "acacia", "dark_oak"),
    *("mangrove", "cherry", "pale_oak"),
)
TOOL_STONES = ("cobblestone", "cobbled_deepslate", "blackstone")
FUNGI = ("crimson", "warped")
WOODS = (*TREES, *FUNGI, "bamboo")
"""Every kind of plank, the commonest first. An older game lacks some."""


def trunk_of(wood: str) -> str:
    """The block that this kind of tree stands on."""
    if wood == "bamboo":
        return "bamboo_block"
    return f"{wood}_stem" if wood in FUNGI else f"{wood}_log"


def logs_of(wood: str) -> tuple[str, ...]:
    """Everything that crafts into this wood's planks, the trunk first."""
    forms = [trunk_of(wood)]
    if wood != "bamboo":
        forms.append(f"{wood}_hyphae" if wood in FUNGI else f"{wood}_wood")
    return (*forms, *(f"stripped_{form}" for form in forms))


WOODEN_STOCK = tuple(item for wood in WOODS for item in (f"{wood}_planks", *logs_of(wood)))
"""Every plank, and all that is sawn into one."""


def wood_of(name: str) -> str | None:
    """The kind of wood that a name begins with: `dark_oak` for `stripped_dark_oak_log`."""
    name = name.removeprefix("stripped_")
    return next((wood for wood in WOODS if name.startswith(f"{wood}_")), None)


def words(text: str) -> tuple[str, ...]:
    """A long list of ids, written without quotes and commas."""
    return tuple(text.split())
