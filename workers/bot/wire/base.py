"""The base of the wire's models, and their way to and from JSON."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Annotated, Any, Generic, TypeVar, dataclass_transform, get_args

from pydantic import PlainValidator, TypeAdapter, WithJsonSchema

from minefleet.models.geometry import Point, Position

AnswerT = TypeVar("AnswerT")


def cell_at(xyz: Sequence[int]) -> Position:
    x, y, z = xyz
    return Position.model_construct(x=x, y=y, z=z)


_AS_TRIPLE = WithJsonSchema({"tsType": "[number, number, number]"})
Cell = Annotated[Position, PlainValidator(cell_at), _AS_TRIPLE]
"""A block's position, sent as [x, y, z]."""
Spot = Annotated[Point, _AS_TRIPLE]
"""An exact place in a request, sent as [x, y, z]."""


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Message:
    """Each subclass is a frozen dataclass."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        dataclass(frozen=True)(cls)


class Request(Message, Generic[AnswerT]):
    """`class RoundTripRequest(Request[float])` is the call `roundTrip`, which answers a number."""

    @classmethod
    def call_name(cls) -> str:
        return cls.__name__[0].lower() + cls.__name__[1:].removesuffix("Request")

    @classmethod
    @cache
    def answer_type(cls) -> TypeAdapter[Any]:
        return TypeAdapter(get_args(vars(cls)["__orig_bases__"][0])[0])

    def read_answer(self, value: Any) -> AnswerT:
        answer: AnswerT = self.answer_type().validate_python(value)
        return answer


# Not pydantic's own JSON, which refuses the lone surrogates that JavaScript's strings may hold.
to_json = json.JSONEncoder(
    check_circular=False, default=lambda part: vars(part) if isinstance(part, Message) else part.xyz
).encode
