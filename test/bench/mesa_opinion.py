"""Populace's rule-based opinion model, written for Mesa.

Usage: mesa_opinion.py AGENTS STEPS RUNS [DATABASE]

Prints, as JSON, each run's seconds and final measures. With DATABASE it also keeps every message
and every agent's view at every step, and saves them there.
"""

import json
import sqlite3
import sys
import time

import mesa
import networkx as nx
import numpy as np
from mesa.discrete_space import FixedAgent, Network

NEUTRAL = 5
CONTACTS, REWIRING = 6, 0.1
BOUND, BOUND_SPREAD, RATE = 4, 3, 0.2
SHIFTS = ["morePolarized", "moreModerate", "flipped", "unchanged"]
MEASURES = ["extremity", "spread", "mean", "assortativity", "bimodality", "crossCutting"]
MEASURES += SHIFTS + [f"at{point}" for point in range(11)]


class Citizen(FixedAgent):
    """Hears one contact on each turn, and moves toward a view that is close enough."""

    def __init__(self, model, cell):
        super().__init__(model)
        self.cell = cell
        self.view = self.random.uniform(0, 10)
        self.bound = BOUND + self.random.uniform(-1, 1) * BOUND_SPREAD
        self.heard = None

    def listen(self):
        speaker = self.cell.neighborhood.select_random_cell().agents[0]
        self.heard = speaker.view
        self.model.views_heard += 1
        self.model.views_across += (self.heard - NEUTRAL) * (self.view - NEUTRAL) < 0
        if self.model.keeps_agents:
            self.model.datacollector.add_table_row(
                "messages",
                {"step": self.model.steps, "agent": self.unique_id, "other": speaker.unique_id, "view": self.heard},
            )

    def reconsider(self):
        gap = self.heard - self.view
        if abs(gap) <= self.bound:
            self.view += RATE * gap


def lean_of(views):
    return np.sign(views - NEUTRAL) * np.floor(np.abs(views - NEUTRAL) + 0.5)


class Opinion(mesa.Model):
    def __init__(self, agents, keeps_agents, seed):
        super().__init__(seed=seed)
        graph = nx.watts_strogatz_graph(agents, CONTACTS, REWIRING, seed=seed)
        self.space = Network(graph, capacity=1, random=self.random)
        Citizen.create_agents(self, agents, list(self.space.all_cells))
        edges = np.array(graph.edges)
        self.ends = np.concatenate([edges, edges[:, ::-1]]).T
        self.baseline = lean_of(np.array(self.agents.get("view")))
        self.views_heard = self.views_across = 0
        self.keeps_agents = keeps_agents
        self.datacollector = mesa.DataCollector(
            model_reporters={name: lambda model, name=name: model.measures[name] for name in MEASURES},
            agent_reporters={"view": "view"} if keeps_agents else None,
            tables={"messages": ["step", "agent", "other", "view"]},
        )
        self.measure()

    def step(self):
        self.agents.do("listen")
        self.agents.do("reconsider")
        self.measure()

    def measure(self):
        views = np.array(self.agents.get("view"))
        centred = views - views.mean()
        squares = centred * centred
        variance = squares.mean()
        before, after = self.baseline, lean_of(views)
        flipped = before * after < 0
        points = np.bincount((after + NEUTRAL).astype(int), minlength=11) / len(views)
        self.measures = {
            "extremity": np.abs(views - NEUTRAL).mean(),
            "spread": np.sqrt(variance),
            "mean": views.mean(),
            "assortativity": np.corrcoef(views[self.ends])[0, 1],
            "bimodality": ((squares * centred).mean() ** 2 / variance + variance**2) / (squares * squares).mean(),
            "crossCutting": self.views_across / max(1, self.views_heard),
            "morePolarized": (~flipped & (np.abs(after) > np.abs(before))).mean(),
            "moreModerate": (~flipped & (np.abs(after) < np.abs(before))).mean(),
            "flipped": flipped.mean(),
            "unchanged": (before == after).mean(),
            **{f"at{point}": share for point, share in enumerate(points)},
        }
        self.datacollector.collect(self)


def run(agents, steps, seed, database):
    started = time.perf_counter()
    model = Opinion(agents, database is not None, seed)
    for _ in range(steps):
        model.step()
    measures = model.datacollector.get_model_vars_dataframe()
    if database is not None:
        with sqlite3.connect(database) as connection:
            measures.to_sql("measures", connection, if_exists="replace")
            model.datacollector.get_agent_vars_dataframe().to_sql("views", connection, if_exists="replace")
            model.datacollector.get_table_dataframe("messages").to_sql("messages", connection, if_exists="replace")
    return {"seconds": time.perf_counter() - started, "outcomes": measures.iloc[-1].to_dict()}


if __name__ == "__main__":
    agents, steps, runs = map(int, sys.argv[1:4])
    database = sys.argv[4] if len(sys.argv) > 4 else None
    results = [run(agents, steps, seed, database) for seed in range(runs)]
    print(json.dumps({"version": mesa.__version__, "runs": results}))
