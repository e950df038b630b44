"""The lesson's chapters in order. The first is the core; the others can be taken in any order."""

from knn_ui.lesson.chapters import code, harder, idea, tumours, wine
from knn_ui.lesson.step import Chapter, Step

CHAPTERS = idea.CHAPTER, wine.CHAPTER, tumours.CHAPTER, harder.CHAPTER, code.CHAPTER
STEPS = {step.name: step for chapter in CHAPTERS for step in chapter.steps}
FIRST, RECAP = CHAPTERS[0].steps[0], CHAPTERS[0].steps[-1]


def chapter_of(step: Step) -> Chapter:
    return next(chapter for chapter in CHAPTERS if step in chapter.steps)


def beside(step: Step, offset: int) -> Step:
    """Past either end of a chapter lies the recap, which lists the chapters."""
    steps = chapter_of(step).steps
    place = steps.index(step) + offset
    return steps[place] if 0 <= place < len(steps) else RECAP


def warm_first_screen() -> None:
    FIRST.panels(FIRST.lab())


def warm_lesson() -> None:
    """Fills the shared cache with the slow parts, before a class asks for them."""
    for step in STEPS.values():
        step.panels(lab := step.lab())
        if step.question:
            step.answer(lab)
