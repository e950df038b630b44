"""What the visitors of the load benchmarks do. Every loop is bounded."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from knn_ui.lesson.course import CHAPTERS
from knn_ui.session.settings import OPTIONS
from tools.visitor import RefusedError, Visitor, visitor

LONGEST_PAUSE = 6
PAGES = ("data", "boundary", "choose_k", "compare", "noise", "verdict", "predict")


@dataclass
class Tally:
    waits: list[float] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)  # each with its cause and a remedy
    errors: list[str] = field(default_factory=list)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.waits + other.waits, self.refusals + other.refusals, self.errors + other.errors)

    async def count(self, request: Awaitable[float]) -> bool:
        """Returns whether the page arrived."""
        try:
            self.waits.append(await request)
        except RefusedError as refusal:
            self.refusals.append(str(refusal))
        except Exception as error:
            self.errors.append(repr(error))
        else:
            return True
        return False


async def student(url: str, number: int, seed: int, tally: Tally) -> None:
    """Takes the lesson's core and three steps more, then opens every page."""
    rng = random.Random(number)

    async def after_a_pause(action: Callable[..., Awaitable[float]], *arguments: str, **query: int) -> None:
        await asyncio.sleep(rng.uniform(0, LONGEST_PAUSE))
        await tally.count(action(*arguments, **query))

    async with visitor(url) as me:
        await after_a_pause(me.open, "", seed=seed)
        for step in CHAPTERS[0].steps[:-1]:
            if step.guesses:
                await after_a_pause(me.press, rng.choice(step.guesses))
            await after_a_pause(me.press, "Next" if step.guesses else "Start the lesson")
        await after_a_pause(me.press, f"Begin: {CHAPTERS[1].steps[0].title}")
        for step in CHAPTERS[1].steps[:3]:
            await after_a_pause(me.press, rng.choice(step.guesses))
            await after_a_pause(me.press, "Next")
        for page in rng.sample(PAGES, len(PAGES)):
            await after_a_pause(me.open, page)


async def analyst(url: str, content: bytes) -> None:
    """Sweeps all rows over and over, each time with a new seed, until cancelled."""
    async with visitor(url) as me:
        await me.upload(content)
        await me.open("choose_k")
        for seed in range(1, 200):
            if "Run on all rows" in me.buttons():
                await me.press("Run on all rows")
            await me.set_number("Score and split", "Seed", seed)


async def student_with_a_file(url: str, number: int, content: bytes, tallies: dict[str, Tally]) -> None:
    """Uploads it, then opens every page as a student does. There is a tally for the upload and for each page."""
    rng = random.Random(number)
    async with visitor(url) as me:
        if await tallies["upload"].count(me.upload(content)):
            for page in rng.sample(PAGES, len(PAGES)):
                await asyncio.sleep(rng.uniform(0, LONGEST_PAUSE))
                await tallies[page].count(me.open(page))


async def uploader(url: str, content: bytes, tally: Tally) -> None:
    """Uploads a file, then opens every page and tab without a pause."""
    async with visitor(url) as me:
        if await tally.count(me.upload(content)):
            for page in PAGES[1:]:
                await tally.count(me.open(page))
                for tab in _other_tabs(me, page):
                    await tally.count(me.select(tab))


def _other_tabs(me: Visitor, page: str) -> list[str]:
    offered = {option.content for group in me.find("button_group") for option in group.options}
    tabs = OPTIONS[page].choices if page in OPTIONS else None
    return [label for label in list((tabs or {}).values())[1:] if label in offered]
