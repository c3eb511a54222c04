"""Trains the network: `python -m tools.beat_training.train FOLDER WEIGHTS EPOCHS`."""

import sys
import time
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from . import batches
from .features import features
from .network import Network

BATCH = 8
RATE = 0.006
DECAY = 0.03


def main(folder: str, weights: str, epochs: str) -> None:
    torch.manual_seed(0)
    rng, examples, network = np.random.default_rng(0), batches.load(Path(folder)), Network()
    torch.nn.init.constant_(dict(network.named_parameters())["answer.bias"], -3)
    matrices = [it for it in network.parameters() if it.dim() == 4 and len(it) > 2]
    others = [it for it in network.parameters() if it.dim() < 4 or len(it) <= 2]
    adam, momenta = torch.optim.Adam(others), [torch.zeros_like(it) for it in matrices]
    compiled_features = torch.compile(features)
    steps, began = len(examples) // BATCH, time.monotonic()
    for epoch in range(int(epochs)):
        total = torch.zeros(2)
        for step, chosen in enumerate(rng.permutation(len(examples))[: steps * BATCH].reshape(steps, BATCH)):
            done = (epoch * steps + step + 1) / (int(epochs) * steps)
            rate = RATE * min(done * 50, 1, (1 - done) / 0.6)
            bands, wanted = batches.batch([examples[index] for index in chosen], rng)
            values = torch.cat([compiled_features(it) for it in bands.split(1)])
            # Twice as fast on a processor that has bfloat16.
            with torch.autocast("cpu", torch.bfloat16):
                odds = network(values).float()
            losses = functional.binary_cross_entropy_with_logits(odds, wanted, reduction="none").mean((0, 1))
            network.zero_grad()
            torch.autograd.backward(losses[0] + 1.5 * losses[1])
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
            adam.param_groups[0]["lr"] = rate / 3
            adam.step()
            _muon_step(matrices, momenta, rate)
            total += losses.detach() / steps
        print(f"epoch {epoch + 1}: {total.tolist()}, {time.monotonic() - began:.0f} s", flush=True)
        Path(weights).write_bytes(network.to_bytes())


@torch.no_grad()
def _muon_step(matrices: list[torch.nn.Parameter], momenta: list[Tensor], rate: float) -> None:
    """Muon (Jordan, 2024) evens out an update's singular values, which about halves the steps needed."""
    for matrix, momentum in zip(matrices, momenta, strict=True):
        assert matrix.grad is not None
        momentum.lerp_(matrix.grad, 0.07)
        update = matrix.grad.lerp(momentum, 0.93).flatten(1)
        update = update / (update.norm() + 1e-9)
        for _ in range(4):
            square = update @ update.T
            update = 3.4445 * update + (2.0315 * square @ square - 4.775 * square) @ update
        matrix.mul_(1 - rate * DECAY).sub_(update.view_as(matrix), alpha=rate)


if __name__ == "__main__":
    main(*sys.argv[1:])
