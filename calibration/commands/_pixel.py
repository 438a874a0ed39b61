"""A pixel typed on the command line."""

import math
import re

import click


class PixelType(click.ParamType):  # type: ignore[type-arg]  # It is not generic in the Pi's click.
    name = "X,Y"

    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> tuple[float, float]:
        try:
            x, y = map(float, re.split(r"[,;\s]+", str(value).strip("()[] ")))
        except ValueError:
            x = y = math.nan
        if not math.isfinite(x + y):
            self.fail(f"{value!r} is not a pixel. Give X,Y from the top left, such as 320,115.", param, ctx)
        return x, y


PIXEL = PixelType()
