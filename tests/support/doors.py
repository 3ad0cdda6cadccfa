"""The smallest gimmick that can be learnt: open the door that the lamp hangs over."""

import gymnasium
import numpy as np

from planner_exec import Action, Course, Environment, Gimmick, Outcome, Parameter, Tool, View

OPEN = Tool("open", "", (Parameter("door", "integer"),))


class Hall(Environment):
    def __init__(self, count):
        self.count = count

    def reset(self, seed=0):
        self.lit, self.score = seed % self.count, 0

    def view(self):
        lamps = [float(door == self.lit) for door in range(self.count)]
        return View(
            f"Open the lit door.\n{lamps}", (OPEN,), score=self.score, data={"lamps": lamps}
        )

    def step(self, action):
        won = action.args[0] == self.lit
        self.score = 1 if won else -1
        return Outcome(True, "Daylight." if won else "A cupboard.", done=True, won=won)


class HallEnv(gymnasium.Env):
    def __init__(self, count):
        self.hall = Hall(count)
        self.observation_space = gymnasium.spaces.Box(0, 1, (count,))
        self.action_space = gymnasium.spaces.Discrete(count)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.hall.reset(int(self.np_random.integers(1000)))
        return self.lamps(), {}

    def step(self, action):
        won = self.hall.step(Action("open", (int(action),))).won
        return self.lamps(), self.hall.score, True, False, {"is_success": won}

    def lamps(self):
        return np.array(self.hall.view().data["lamps"], np.float32)


def first_door(brief):
    yield Action("open", (0,))


def shrug(brief):
    return "no idea"
    yield


class Doors(Gimmick):
    kind = "doors"
    specialists = {"first": first_door, "shrug": shrug}  # noqa: RUF012
    main_setting = "label"
    label: str = ""
    count: int = 3
    method: str = "ppo"

    def mechanism(self, language):
        return Hall(self.count)

    def solution(self, seed):
        return [Action("open", (seed % self.count,))]

    def course(self):
        # A DQN that never explores can learn the right doors only from its teacher.
        timid = {"exploration_initial_eps": 0, "exploration_final_eps": 0, "learning_starts": 0}
        return Course(
            algorithm=self.method,
            environment=lambda: HallEnv(self.count),
            signature="lamps",
            steps=600,
            hidden=(16,),
            copies=2,
            settings={
                "learning_rate": 0.02,
                **(timid if self.method == "dqn" else {"n_steps": 64}),
            },
            teacher=lambda env: env.hall.lit,
        )

    def guided_by(self, policy):
        policy.require("lamps", self.count, self.count)

        def follow(brief):
            yield Action("open", (int(np.argmax(policy.scores(brief.view.data["lamps"]))),))

        return follow


def policy_fields(**changes):
    """A policy that scores each door by its lamp."""
    layer = {"weights": np.eye(3).tolist(), "bias": [0, 0, 0], "activation": "none"}
    fields = {"format_version": 1, "kind": "doors", "algorithm": "ppo", "signature": "lamps"}
    return {**fields, "layers": [layer], **changes}
