"""The words that each page uses, for a visitor who skipped the lesson."""

import streamlit as st

_MEANINGS = {
    "Feature": "a column that k-NN measures distance on.",
    "Target, class": "the column to predict, and one of its values.",
    "Gap": "a cell with no value.",
    "Training and test rows": "the rows that the model holds, and those set aside to judge it at the end.",
    "Cross-validation": "the training rows are cut into folds, and each fold is predicted from the others.",
    "Accuracy, point": "the share of rows predicted right; from 90% to 91% is one point.",
    "RMSE": "for an amount, the typical size of a miss. Lower is better.",
    "Recall, precision": "the share of a class that is found, and the share of its predictions that are right.",
    "Learned distance": "one that stretches the features that matter, judged from training rows alone.",
    "Baseline": "a simple rival that k-NN has to beat. Logistic regression draws straight boundaries.",
    "Clearly better": "by more than the luck of the folds would make, 19 times in 20.",
    "Leak": "any way in which the rows being scored help to build the model.",
    "Principal component": "a blend of the features, chosen to keep as much of their variation as it can.",
    "Full model": "the model with all its features. The picture is one flat or curved cut through it.",
    "Standardised, Euclidean": "each feature has the same spread, and distance is measured in a straight line.",
    "Vote share": "the winner's part of the vote. It is not a probability.",
    "Interval": "the range in which the true score probably lies, given so few test rows.",
    "Overfit, underfit": "a small k follows the noise in its training rows; a large k smooths away real pattern.",
    "Bayes limit": "the best score that any model could have, given the noise. Only simulated data reveals it.",
    "Draw": "one repeat of the experiment, with fresh random noise.",
}
_SCORING = ("Training and test rows", "Cross-validation", "Accuracy, point", "RMSE")
_MAP = ("Training and test rows", "Full model", "Standardised, Euclidean", "Vote share", "Cross-validation")
_WORDS = {
    "": ("Feature", *_MAP, "Accuracy, point", "Overfit, underfit"),
    "data": ("Feature", "Target, class", "Gap", "Training and test rows"),
    "boundary": _MAP,
    "choose_k": (*_SCORING, "Overfit, underfit", "Bayes limit", "Baseline"),
    "compare": (*_SCORING, "Clearly better", "Learned distance", "Leak", "Principal component"),
    "noise": (*_SCORING, "Draw", "Baseline"),
    "verdict": (*_SCORING, "Interval", "Baseline", "Recall, precision", "Vote share"),
    "predict": ("Feature", "Standardised, Euclidean", "Vote share"),
}


def show(page: str) -> None:
    if words := _WORDS.get(page):
        with st.popover("What the words mean", icon=":material/help:", type="tertiary"):
            st.markdown("\n".join(f"- **{word}**: {_MEANINGS[word]}" for word in words))
