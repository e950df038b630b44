"""Leads a visitor through the lesson."""

import streamlit as st

from knn_ui.lesson import answers, displays
from knn_ui.lesson.steps import STEPS, Step
from knn_ui.parts import blocks, maps
from knn_ui.parts.controls import setter
from knn_ui.session import loading, navigation, state
from knn_ui.session.lab import Lab
from knn_ui.session.settings import Settings
from knn_ui.session.sources import Source


def show_step() -> None:
    number = state.settings().step
    if number in STEPS:
        _ask_and_answer(number, STEPS[number])
    else:
        _welcome()


def lesson_menu() -> None:
    titles = {0: "Start"} | {number: f"{number}\\. {step.title}" for number, step in STEPS.items()}
    bound = state.bind("step", state.settings().step, lambda number: state.visit().change(step=number))
    st.radio("Lesson", list(titles), format_func=titles.__getitem__, **bound)


def lab_for(step: Step) -> Lab:
    lab = Lab(loading.shared_dataset(Source(step.sample)), Settings().set(**step.settings))
    return lab.set(k=lab.sweep().best_k) if step.at_best_k else lab


def warm_first_screen() -> None:
    maps.panel(lab_for(STEPS[1]))


def warm_lesson() -> None:
    """Fills the shared cache with the slow parts, before a class asks for them."""
    wine = lab_for(STEPS[1])
    maps.panel(wine.set(scaling="none"), on=wine)
    for step in STEPS.values():
        step.answer(lab_for(step))
    answers.after_committing(lab_for(STEPS[4]))


def _welcome() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("k-NN Lab", anchor=False, width="stretch")
        displays.own_data_link()
        st.button("Start the lesson", type="primary", on_click=setter(step=1))
    blocks.lead(
        "k-nearest neighbours names something new by finding the k most similar known examples and letting them vote.",
        "Here the examples are wines of three kinds: drag k, and watch the answers change.",
    )
    displays.live_map(lab_for(STEPS[1]))


def _ask_and_answer(number: int, step: Step) -> None:
    visit, lab = state.visit(), lab_for(step)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(f"{number}\\. {step.title}", anchor=False, width="stretch")
        st.button("Back", on_click=setter(step=number - 1))
        if number + 1 in STEPS:
            look = "primary" if number in visit.owner.lesson.guesses else "secondary"
            st.button("Next", on_click=setter(step=number + 1), type=look)  # type: ignore[arg-type]
    if number not in visit.owner.lesson.guesses:
        st.container(key="lead_story").markdown(step.story)
        with st.container(border=True):
            st.container(key="lead_question").markdown(f"**Take a guess.** {step.question}")
            with st.container(horizontal=True):
                for place, guess in enumerate(step.guesses):
                    st.button(guess, on_click=visit.owner.lesson.guesses.__setitem__, args=(number, place))
        return
    answer = step.answer(lab)
    is_right = visit.owner.lesson.guesses[number] == answer.right_guess
    badge = ":green-badge[✓ Your guess]" if is_right else ":orange-badge[Not your guess]"
    st.markdown(f"{step.question} **{step.guesses[answer.right_guess]}.** {badge}", help=step.story)
    blocks.lead(answer.text)
    step.display(lab)
    label = "Open the full page with these settings"
    navigation.link_with(step.page, label, Source(step.sample), displays.own_k(lab).settings)
