"""A trained policy: a small network kept as JSON, so that loading it runs no code."""

import json
from collections.abc import Iterable
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from planner_exec.core.errors import InputError

FORMAT = 1
FILE_NAME = "policy.json"
_LARGEST_FILE = 64 * 2**20
_LARGEST_WEIGHT = 1e6  # so that no score overflows

_ACTIVATIONS: dict[str, Any] = {
    "relu": lambda values: np.maximum(values, 0),
    "tanh": np.tanh,
    "none": lambda values: values,
}


class _Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, allow_inf_nan=False)


class Layer(_Strict):
    weights: list[list[float]] = Field(min_length=1, repr=False)
    """One row for each output."""
    bias: list[float] = Field(repr=False)
    activation: Literal["relu", "tanh", "none"]

    @model_validator(mode="after")
    def _is_a_matrix(self) -> Self:
        if len({len(row) for row in self.weights}) != 1 or not self.weights[0]:
            raise ValueError("the rows of weights must be of one length, and not empty")
        if len(self.bias) != len(self.weights):
            raise ValueError("there must be one bias for each row of weights")
        if max(np.abs(self.weights).max(), np.abs(self.bias).max()) > _LARGEST_WEIGHT:
            raise ValueError(f"no weight may pass {_LARGEST_WEIGHT:,.0f}")
        return self


class Policy(_Strict):
    """Scores a gimmick's actions from its features. It needs NumPy alone."""

    format_version: int = Field(ge=1)
    kind: str
    """The gimmick that it plays."""
    algorithm: Literal["ppo", "dqn"]
    signature: str
    """The gimmick's name for what the inputs and actions mean."""
    training: dict[str, float | int] = Field(default_factory=dict)
    layers: list[Layer] = Field(min_length=1, max_length=16, repr=False)

    @model_validator(mode="after")
    def _layers_join(self) -> Self:
        for number, (first, second) in enumerate(zip(self.layers, self.layers[1:], strict=False)):
            if len(first.bias) != len(second.weights[0]):
                raise ValueError(f"layer {number + 1} does not take what layer {number} gives")
        return self

    @property
    def inputs(self) -> int:
        return len(self.layers[0].weights[0])

    @property
    def actions(self) -> int:
        return len(self.layers[-1].bias)

    def scores(self, features: Iterable[float]) -> list[float]:
        """Logits for PPO, and Q-values for DQN."""
        values = np.fromiter(features, float)
        for weights, bias, activation in self._network:
            values = activation(weights @ values + bias)
        return [float(value) for value in values]

    def require(self, signature: str, inputs: int, actions: int) -> None:
        """Raises ValueError unless it was trained for these inputs and actions."""
        if (self.signature, self.inputs, self.actions) != (signature, inputs, actions):
            raise ValueError(
                f"it was trained for {self.signature!r} ({self.inputs} inputs, {self.actions} "
                f"actions), not {signature!r} ({inputs}, {actions})"
            )

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """From its file, or the directory that `train` wrote."""
        file = Path(path, FILE_NAME) if Path(path).is_dir() else Path(path)
        try:
            with file.open("rb") as stream:
                data = stream.read(_LARGEST_FILE + 1)
        except OSError as error:
            raise InputError(f"cannot read the policy {file}: {error.strerror}") from error
        if len(data) > _LARGEST_FILE:
            raise InputError(f"{file} is not a policy: it is over {_LARGEST_FILE // 2**20} MB")
        try:
            fields = json.loads(data)
        except (ValueError, RecursionError):
            raise InputError(f"{file} is not a policy: `train` writes JSON; this is not") from None
        version = fields.get("format_version") if isinstance(fields, dict) else None
        if isinstance(version, int) and version > FORMAT:
            raise InputError(
                f"{file} has policy format {version}, and this release reads up to {FORMAT}; "
                "upgrade planner-exec"
            )
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"])) or "the top"
            cause = first["msg"].removeprefix("Value error, ")
            raise InputError(f"{file} is not a policy: at {place}: {cause}") from None

    @cached_property
    def _network(self) -> list[tuple[Any, Any, Any]]:
        return [
            (np.array(layer.weights), np.array(layer.bias), _ACTIVATIONS[layer.activation])
            for layer in self.layers
        ]
