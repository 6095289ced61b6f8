"""The classic model on the `particles` library. It runs in its own environment, with NumPy 1.

Reads the model's constants and the days as JSON, and answers each line with one timed pass.
Everything that depends on the day alone is worked out before the clock starts.
"""

import json
import sys
import time

import numpy as np
import particles
from scipy.special import expit

M, H, R, B, F, Q = range(6)


class Person(particles.FeynmanKac):
    def __init__(self, job):
        super().__init__(T=len(job["days"]))
        self.model = job["model"]
        self.mean, self.std, self.noise = (np.array(job[key]) for key in ("mean", "std", "noise"))
        self.days = [{key: np.array(value) for key, value in day.items()} for day in job["days"]]
        self.generator = np.random.Generator(np.random.SFC64(1))  # NumPy's fastest

    def M0(self, N):  # noqa: N802, N803
        return self.scatter(np.tile(self.mean[:, None], N), self.std)

    def M(self, t, xp):  # noqa: N802
        day = self.days[t - 1]
        expected = day["matrix"] @ xp.T
        expected += day["shift"][:, None]
        return self.scatter(expected, self.noise)

    def scatter(self, expected, std):
        """Keeps each dimension contiguous, and hands the library a (particles, 9) view."""
        x = self.generator.standard_normal(expected.shape)
        x *= std[:, None]
        x += expected
        np.clip(x[:6], 0, 1, out=x[:6])
        return x.T

    def logG(self, t, xp, x):  # noqa: N802
        day, model, x = self.days[t], self.model, x.T
        log_odds = model["intercept"] + x[M] + x[H] - x[F]
        if day["features"][0]:
            log_odds += x[R] * (day["features"] @ x[6:])
        chance = expit(log_odds if day["trained"] else -log_odds)
        if day["ignored"]:
            replies = model["reply_floor"] + model["reply_gain"] * x[R] * (1 - x[B])
            chance *= (1 - replies) ** int(day["ignored"])
        return np.log(chance)


def main():
    job = json.loads(sys.stdin.readline())
    for _ in sys.stdin:
        smc = particles.SMC(
            fk=Person(job), N=job["particles"], resampling="systematic", collect="off"
        )
        start = time.perf_counter()
        smc.run()
        seconds = (time.perf_counter() - start) / len(job["days"])
        means = smc.W @ smc.X
        print(json.dumps({"seconds": seconds, "means": means.tolist()}), flush=True)


if __name__ == "__main__":
    main()
