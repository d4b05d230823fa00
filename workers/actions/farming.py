"""Fields and animals."""

from minefleet.actions.farming import Breed, Farm, Shear
from minefleet.actions.results import BreedData, FarmData, ShearData
from minefleet.game.action_names import is_known
from minefleet.game.crops import ANIMAL_FOODS, CROPS, Crop
from minefleet.plugins import Code, Failure, handler

from ..context import JobContext
from ..skills.farming import animals
from ..skills.farming.farmer import Farmer
from ..skills.farming.field import Field
from ..skills.inventory import holding
from ..skills.mining.harvesting import collected_text
from ..skills.storage.resupplying import Resupplier


@handler(Farm)
def farm(context: JobContext, action: Farm) -> str:
    context.record(FarmData(harvested=0, planted=0))
    context.count_gains_as("collected")
    crop = _crop_named(context, action.crop) if action.crop else None
    context.needs.reserve([crop.seed] if crop and crop.seed else [])
    context.needs.packs_stations = True
    context.mind_night_if_long(action)
    field = Field(context, action.corners)
    farmer = Farmer(context, field, crop, water=action.water, gather=action.gather)
    done = Resupplier(context).during(farmer.work)
    work = f"Harvested {done.harvested}, planted {done.planted}{collected_text(context)}"
    return f"{work} {done.growing} plants are growing."


def _crop_named(context: JobContext, text: str) -> Crop:
    """By the plant, its seed or its produce."""
    blocks = context.names.blocks(text) if is_known(context.names.blocks, text) else ()
    names = {*blocks, *(() if blocks else context.names.items(text))}
    sown = [crop for crop in CROPS.values() if crop.soil == "farmland"]
    for crop in sown:
        if names & {crop.block, crop.seed, crop.block.removesuffix("s")}:
            return crop
    advice = f"Name one of {', '.join(crop.block for crop in sown)}."
    raise Failure(Code.WRONG_ITEM, f"{min(names)} is not sown in fields.", advice)


@handler(Breed)
def breed(context: JobContext, action: Breed) -> str:
    context.record(BreedData(fed=0, born=0))
    kinds = context.names.entities(action.entity)
    if not (kind := next((kind for kind in kinds if kind in ANIMAL_FOODS), None)):
        advice = f"Name one of {', '.join(ANIMAL_FOODS)}."
        raise Failure(Code.NO_ENTITY, f"A bot cannot breed a {kinds[0]}.", advice)
    foods = [food for food in ANIMAL_FOODS[kind] if food in context.registry.items]
    context.needs.reserve(foods)
    breeder, born = animals.Breeder(context, [kind], foods), 0
    while born < action.count:
        if holding.count(context, foods) < 2:
            message = f"A pair eats 2 of {' or '.join(foods)}, and the bot carries fewer."
            raise Failure(Code.MISSING_ITEMS, message, f"Use `obtain item={foods[0]}`.")
        is_born = breeder.breed_pair()
        born += bool(is_born)
        if breeder.fed:
            done = BreedData(fed=breeder.fed, born=born)
            context.advance(f"Fed {breeder.fed} {kind}, which had {born} young.", done)
        if is_born is None:
            message = f"No two grown {kind} that will eat are within {animals.RANGE} blocks."
            advice = "After breeding, an animal rests for five minutes."
            raise breeder.failure or Failure(Code.NO_ENTITY, message, advice)
        if not is_born:
            advice = "They must be within 8 blocks of each other, with a way between them."
            raise Failure(Code.NOT_CONFIRMED, "The last pair ate, and had none.", advice)
    return f"Fed {breeder.fed} {kind}, which had {born} young."


@handler(Shear)
def shear(context: JobContext, action: Shear) -> str:
    context.record(ShearData(sheared=0))
    context.count_gains_as("collected")
    sheared, tried, failure = 0, set[int](), None
    while sheared < action.count:
        holding.carried(context, ["shears"])
        mobs = context.client.mobs(animals.RANGE)
        woolly = (mob for mob in mobs if mob.fleece is not None and not mob.young)
        if (sheep := next((mob for mob in woolly if mob.id not in tried), None)) is None:
            more = "more " if sheared else ""
            message = f"No {more}grown sheep with wool is within {animals.RANGE} blocks."
            raise failure or Failure(Code.NO_ENTITY, message, "Wool grows back as they eat grass.")
        tried.add(sheep.id)
        try:
            sheared += animals.shear(context, sheep)
        except Failure as unreached:
            failure = unreached
        if sheared:
            context.advance(f"Sheared {sheared} sheep.", ShearData(sheared=sheared))
    return f"Sheared {sheared} sheep{collected_text(context)}"
