"""Leads a visitor through the lesson: the story and the question beside the picture."""

from pathlib import Path

import streamlit as st

from knn_core import SAMPLES
from knn_ui.lesson import course, drawings
from knn_ui.lesson.course import CHAPTERS, FIRST, RECAP, STEPS
from knn_ui.lesson.step import Step
from knn_ui.parts import blocks
from knn_ui.parts.controls import adopt_button, setter
from knn_ui.session import navigation, state
from knn_ui.session.lab import Lab
from knn_ui.session.replay import drawn_once
from knn_ui.wording.text import counted, md

_STYLE = f"<style>{Path(__file__).with_name('lesson.css').read_text('utf-8')}</style>"


def show_step() -> None:
    step, guesses = STEPS[state.settings().step], state.visit().owner.lesson.guesses
    lab, guess, done = step.lab(), guesses.get(step.name), frozenset(guesses)
    is_asking = step.question and guess is None
    blocks.html(_STYLE)
    top = st.container(key="lesson_top")
    _show_trail(step, done)
    with st.container(key="lesson"):
        _tell(step)
        picture = st.container(key="lesson_picture")
        _show_card(step, guess)
        with st.container(key="lesson_end"):
            if not is_asking:
                _lead_on(step, lab)
    with top:
        _scroll(step, guess is not None)
    with picture:
        if step is RECAP:
            _offer_chapters(done)
        elif is_asking:
            step.before(lab)
        else:
            step.after(lab)
        if step is course.chapter_of(step).steps[0] and step.source.key in SAMPLES:
            blocks.note(f"Data: {SAMPLES[step.source.key].credit}")


@drawn_once
def _scroll(step: Step, is_answered: bool) -> None:
    """To the top of a new step, and on a phone to a new answer. The script runs again only when its text changes."""
    script = f"""{{
        const main = document.querySelector("[data-testid=stMain]");
        if (main.dataset.step !== "{step.name}") main.scrollTo(0, 0);
        else if ({int(is_answered)} && matchMedia("(max-width: 899px)").matches) {{
            document.querySelector(".st-key-lesson_answer")?.scrollIntoView();
        }}
        main.dataset.step = "{step.name}";
    }}"""
    st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)


def _unbroken(text: str) -> str:
    """Keeps "k = 1" on one line."""
    return text.replace("k = ", "k\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}")


@drawn_once
def _show_trail(step: Step, done: frozenset[str]) -> None:
    chapter = course.chapter_of(step)
    with st.container(key="lesson_trail", horizontal=True, vertical_alignment="center", gap="xsmall"):
        # A new key for each step closes the list once a chapter is chosen.
        with st.popover(chapter.title, icon=chapter.icon, type="tertiary", key=f"chapters {step.name}"):
            for other in CHAPTERS:
                st.button(other.title, icon=other.icon, type="tertiary", on_click=setter(step=other.steps[0].name))
        for number, each in enumerate(chapter.steps, 1):
            look = "here" if each is step else "done" if each.name in done else "open"
            st.button(str(number), key=f"dot_{look}_{number}", help=each.title, on_click=setter(step=each.name))


@drawn_once
def _tell(step: Step) -> None:
    with st.container(key="lesson_story"):
        st.title(md(step.title), anchor=False)
        st.markdown(_unbroken(step.story.format(lab=step.lab())))


@drawn_once
def _show_card(step: Step, guess: int | None) -> None:
    with st.container(key="lesson_card"):
        if guess is not None:
            _answer(step, step.lab(), guess)
        elif step.question:
            _ask(step, step.lab())


def _ask(step: Step, lab: Lab) -> None:
    def take(place: int) -> None:
        state.visit().owner.lesson.guesses[step.name] = place

    with st.container(key="lesson_question", gap="xsmall"):
        st.caption("Take a guess")
        st.markdown(f"**{_unbroken(step.ask(lab))}**")
        for place, guess in enumerate(step.guesses):
            st.button(guess, width="stretch", on_click=take, args=(place,))


def _answer(step: Step, lab: Lab, guess: int) -> None:
    answer = step.answer(lab)
    is_right = guess == answer.right_guess
    mark = ":green-badge[✓ You were right]" if is_right else f":gray-badge[You said: {step.guesses[guess]}]"
    with st.container(key="lesson_answer", gap="xsmall"):
        st.caption(_unbroken(step.ask(lab)))
        st.markdown(f"**{step.guesses[answer.right_guess]}.** {mark}")
        drawings.show_figures(answer.figures)
        st.markdown(_unbroken(answer.text))


def _lead_on(step: Step, lab: Lab) -> None:
    following = course.beside(step, 1)
    with st.container(key="lesson_onward", horizontal=True, vertical_alignment="center"):
        if step is not RECAP:
            is_last = step is course.chapter_of(step).steps[-1]
            label = "Start the lesson" if step is FIRST else "More chapters" if is_last else "Next"
            adopt_button(label, step=following.name)
        if step in (FIRST, RECAP):
            navigation.link_to("data", "Use your own CSV", icon=":material/upload_file:")
        step.show_link(lab, f"Open the {navigation.page_named(step.page).title} page")


@drawn_once
def _offer_chapters(answered: frozenset[str]) -> None:
    st.header("Go further, in any order", anchor=False)
    with st.container(key="lesson_chapters"):
        for chapter in CHAPTERS[1:]:
            done = sum(step.name in answered for step in chapter.steps)
            with st.container(border=True, gap="xsmall", height="stretch"):
                st.subheader(f"{chapter.icon} {chapter.title}", anchor=False)
                st.markdown(chapter.summary)
                st.caption(counted(len(chapter.steps), "step") + f" · {done} done" * bool(done))
                first = chapter.steps[0]
                st.button(f"Begin: {first.title}", on_click=setter(step=first.name))
