"""Simulated data: bias and variance beside a scikit-learn loop, and "Draw again" in the browser."""

import statistics

import numpy as np
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import StandardScaler

import knn_core as knn
from benchmarks.timing import heading, ratios, row, seconds, timed
from knn_core.evaluation.bias import DRAWS, PLACES
from tools.browsing import LAPTOP, chromium, settle, visit
from tools.serving import serve

K_MAX = 50

# From the click to the frame in which the map's colours have changed.
_DRAW_AGAIN = """async (button) => {
  const colours = () => document.querySelector('[data-testid=stBidiComponentIsolated]')
    ?.shadowRoot?.querySelector('canvas.answers');
  const painted = new Promise((done) => {
    const { drawImage } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.drawImage = function (...given) {
      if (this.canvas === colours()) (CanvasRenderingContext2D.prototype.drawImage = drawImage), done();
      return drawImage.apply(this, given);
    };
  });
  const start = performance.now();
  button.click();
  await painted;
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return (performance.now() - start) / 1000;
}"""


def bias_and_variance(name: str, rows: int) -> None:
    data = knn.simulate(name, rows=rows)
    places = data.truth.draw(PLACES, (0, 2))[0]

    def loop() -> np.ndarray:
        predicted = np.empty((DRAWS, K_MAX, PLACES))
        for draw in range(DRAWS):
            X, y = data.truth.draw(rows, (0, 4, draw))
            scaler = StandardScaler().fit(X)
            X, queries = scaler.transform(X), scaler.transform(places)
            predicted[draw] = [KNeighborsRegressor(k + 1).fit(X, y).predict(queries) for k in range(K_MAX)]
        return predicted.var(axis=0).mean(axis=1)

    (ours, parts), (theirs, variance) = timed(lambda: knn.bias_variance(data, k_max=K_MAX)), timed(loop)
    np.testing.assert_allclose(parts.variance, variance)
    row(f"{name}, {rows} rows", seconds(ours), seconds(theirs), *ratios(ours, [theirs]))


def draw_again() -> None:
    heading("Draw again, from the click to the painted map, at 400 rows", "Shape", "Median of 10", "Slowest")
    with chromium() as browser, serve() as server:
        page = browser.new_page(**LAPTOP)
        for name in ("two_gaussians", "mixture", "hills"):
            visit(page, f"{server.url}/boundary?data={name}")
            times = []
            for _ in range(10):
                times.append(page.get_by_role("button", name="Draw again").first.evaluate(_DRAW_AGAIN))
                settle(page)
            row(name, seconds(statistics.median(times)), seconds(max(times)))


def main() -> None:
    heading(f"Bias and variance, {DRAWS} draws and k = 1..{K_MAX}", "Data", "k-NN Lab", "scikit-learn loop", "Ratio")
    bias_and_variance("wave", 200)
    bias_and_variance("two_gaussians", 400)
    draw_again()
