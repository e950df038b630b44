"""Seeded tables whose target cannot be learned, though a shuffled split says that it can."""

import numpy as np
import pandas as pd


def by_subject(seed, subjects=60, each=5, *, amount=False, name="patient"):
    """The features tell subjects apart; the target is drawn for each subject, whatever its features."""
    rng = np.random.default_rng(seed)
    who = np.repeat(np.arange(subjects), each)
    X = rng.normal(size=(subjects, 5))[who] + 0.3 * rng.normal(size=(len(who), 5))
    target = rng.normal(size=subjects) if amount else rng.permutation(np.resize(["ill", "well"], subjects))
    ids = rng.permutation(9000)[:subjects] + 1000
    return pd.DataFrame({name: ids[who], **dict(zip("abcde", X.T.round(4), strict=True)), "target": target[who]})


def drifting(seed, rows=1200, *, amount=False):
    """The features wander, and so does the target, with no regard to them."""
    rng = np.random.default_rng(seed)
    steps = pd.DataFrame(rng.normal(size=(rows + 200, 7))).ewm(alpha=0.02).mean()[200:].to_numpy()
    X = steps[:, :6] + 0.02 * rng.normal(size=(rows, 6))
    target = steps[:, 6] if amount else np.where(steps[:, 6] > np.median(steps[:, 6]), "on", "off")
    return pd.DataFrame({**dict(zip("abcdef", X.T.round(5), strict=True)), "target": target})


def independent(seed, rows=400, features=3, *, amount=False):
    """Related features and a real signal, in rows that are drawn one by one."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 1)) + 0.5 * rng.normal(size=(rows, features))
    signal = np.sin(2 * X[:, 0]) + X[:, -1] + 0.4 * rng.normal(size=rows)
    frame = pd.DataFrame(X.round(4)).add_prefix("x")
    frame["site"] = np.digitize(X[:, 0] + 0.3 * rng.normal(size=rows), np.linspace(-2, 2, 11)).astype(str)
    frame["site"] = frame.site.map(lambda code: "abcdefghijkl"[int(code)] * 3)
    return frame.assign(target=signal if amount else np.array(["low", "mid", "top"])[np.digitize(signal, [-0.8, 0.8])])
