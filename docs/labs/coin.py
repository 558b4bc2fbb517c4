"""Belief about a coin's bias, updated toss by toss."""

from dataclasses import dataclass

import numpy as np

from lab_core import kit

THETA = (np.arange(400) + 0.5) / 400


@dataclass(frozen=True)
class State:
    tosses: int = kit.integer(20, 0, 200, label="Tosses $n$", play="once")
    bias: float = kit.number(0.7, 0, 1, step=0.05, label=r"True bias $\theta^*$")
    name: str = kit.text("heads", limit=30, label="What is counted")


def belief(hits, misses):
    """Bayes's rule on a grid, from a prior that is gently in favour of a fair coin."""
    density = THETA * (1 - THETA) * THETA**hits * (1 - THETA) ** misses
    return density / density.mean()


def compute(state):
    random = np.random.default_rng(3)
    hits = np.sum(random.random(200)[: state.tosses] < state.bias)
    posterior = belief(hits, state.tosses - hits)
    draws = random.choice(THETA, 2000, p=posterior / posterior.sum())
    future = (random.random((2000, 20)) < draws[:, None]).sum(axis=1)
    return {"hits": hits, "posterior": posterior, "future": future}


def view(state, result):
    posterior = result["posterior"]
    mean = np.mean(THETA * posterior)
    curves = [
        kit.Area(THETA, posterior),
        kit.Line(THETA, belief(0, 0), r"$p(\theta)$", colour="grey", label_at=0.2),
        kit.Line(THETA, posterior, r"$p(\theta \mid D)$", label_at=mean),
        kit.Rule(x=state.bias, label=r"$\theta^*$"),
    ]
    yield kit.Plot(curves, x=kit.Axis(rf"Chance $\theta$ of {state.name}", (0, 1)), y="Density")
    yield kit.Readout({f"Count of {state.name}": result["hits"], r"$\E[\theta \mid D]$": mean})
    future = kit.Histogram(result["future"], bins=np.arange(22) - 0.5, density=True)
    yield kit.Plot([future], x=f"Count of {state.name} in 20 more", y="Chance")


lab = kit.Lab(title="Bayesian updating", state=State, compute=compute, view=view)
