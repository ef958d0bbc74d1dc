"""What the neural scorers share: the device, the training loop, checkpoints and saved weights."""

import hashlib
import json
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import nn

from ...base.arrays import Array
from ...base.inputs import digest
from ...base.progress import Progress
from ...errors import EarlyGuessError
from ...fitting.examples import Examples
from ...storage.files import write_atomically
from ...storage.parts import Parts

CHECKPOINT_SECONDS = 120.0
_POOL = 50  # batches that are sorted by length together, so that little is padding
_BATCH_TOKENS = {"cpu": 2048, "cuda": 65536}


class Lesson(NamedTuple):
    """One epoch's texts, and a probability for each label of each."""

    texts: list[str]
    targets: Array


@cache
def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@cache
def has_bfloat16() -> bool:
    """Only where the hardware has it: emulated, it is slower than float32."""
    if device().type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported())


def autocast(enabled: bool) -> AbstractContextManager[Any]:
    return torch.autocast(device().type, torch.bfloat16, enabled=enabled)


def lessons(examples: Examples, *, max_texts: int, prefixes: bool) -> Callable[[int], Lesson]:
    """Each epoch's lesson. With ``prefixes``, half the texts are cut after a random word."""
    order = np.random.default_rng(examples.seed).permutation(len(examples.gold))
    chosen = np.sort(order[: max_texts or None])
    texts = list(examples.fragments.take(chosen).words())
    targets = np.eye(examples.label_count, dtype=np.float32)[examples.gold[chosen]]

    def lesson(epoch: int) -> Lesson:
        cuts = np.random.default_rng([examples.seed, epoch]).random(len(texts)) * 2
        kept = (
            words[: int(cut * len(words)) + 1] if prefixes else words
            for words, cut in zip(texts, cuts, strict=True)
        )
        return Lesson([" ".join(words) for words in kept], targets)

    return lesson


def _batches(lengths: Array, size: int, generator: np.random.Generator) -> list[Array]:
    order = generator.permutation(len(lengths))
    pools = (order[start : start + size * _POOL] for start in range(0, len(order), size * _POOL))
    order = np.concatenate([pool[np.argsort(lengths[pool], kind="stable")] for pool in pools])
    return [
        order[start : start + size] for start in generator.permutation(range(0, len(order), size))
    ]


def _characters(texts: list[str]) -> list[int]:
    return [len(text) for text in texts]


def train_module(
    module: nn.Module,
    logits: Callable[[list[str]], torch.Tensor],
    lesson: Callable[[int], Lesson],
    examples: Examples,
    settings: Any,
    progress: Progress,
    *,
    decay: bool,
    lengths: Callable[[list[str]], list[int]] = _characters,
) -> None:
    """Adam on ``module``. With ``settings.checkpoint``, a killed run goes on where it was.

    ``lengths`` are the texts', in whatever ``logits`` pads.
    """
    if not settings.epochs or not settings.batch_size:
        raise EarlyGuessError("epochs and batch_size must be at least 1.")
    module.to(device()).train()
    optimiser = torch.optim.Adam(module.parameters(), settings.learning_rate, fused=True)
    path = _checkpoint_path(settings, examples, list(module.state_dict()))
    done = _restore(path, module, optimiser) if path and path.exists() else 0
    step, saved_at = 0, time.monotonic()
    for epoch in range(settings.epochs):
        texts, targets = lesson(epoch)
        generator = np.random.default_rng([examples.seed, epoch])
        batches = _batches(np.array(lengths(texts)), settings.batch_size, generator)
        steps = len(batches) * settings.epochs
        for batch in batches:
            step += 1
            if step <= done:
                continue
            torch.manual_seed(examples.seed * 10**7 + step)  # so that resuming changes nothing
            if decay:
                share = min(step / (0.03 * steps), (steps + 1 - step) / steps)
                optimiser.param_groups[0]["lr"] = settings.learning_rate * share
            wanted = torch.from_numpy(targets[batch]).to(device())
            loss = nn.functional.cross_entropy(logits([texts[i] for i in batch]).float(), wanted)
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(module.parameters(), 1.0)
            optimiser.step()
            if path and (step == steps or time.monotonic() - saved_at >= CHECKPOINT_SECONDS):
                _save(path, module, optimiser, step)
                saved_at = time.monotonic()
            progress(f"Epoch {epoch + 1} of {settings.epochs}", step / steps)
    module.eval()


def recorded(settings: Any) -> dict[str, Any]:
    """Settings for the model card. Where the checkpoints went is no part of the model."""
    return {name: value for name, value in vars(settings).items() if name != "checkpoint"}


def _checkpoint_path(settings: Any, examples: Examples, weights: list[str]) -> Path | None:
    """Named after the job, so that no job resumes from another's."""
    if not settings.checkpoint:
        return None
    texts = digest(examples.fragments.source)
    job = recorded(settings), examples.seed, examples.profile, texts, weights
    name = hashlib.sha256(json.dumps(job).encode() + examples.gold.tobytes()).hexdigest()[:16]
    return Path(settings.checkpoint).expanduser() / f"checkpoint-{name}.safetensors"


def _save(path: Path, module: nn.Module, optimiser: torch.optim.Optimizer, step: int) -> None:
    tensors = {f"model/{name}": value for name, value in module.state_dict().items()}
    for index, state in optimiser.state_dict()["state"].items():
        tensors |= {f"{index}/{name}": value for name, value in state.items()}
    tensors = {name: value.to("cpu", copy=True) for name, value in tensors.items()}
    write_atomically(path, safetensors.torch.save({**tensors, "run/step": torch.tensor(step)}))


def _restore(path: Path, module: nn.Module, optimiser: torch.optim.Optimizer) -> int:
    groups: dict[str, dict[str, torch.Tensor]] = {}
    try:
        for key, value in safetensors.torch.load(path.read_bytes()).items():
            group, name = key.split("/")
            groups.setdefault(group, {})[name] = value
    except SafetensorError:
        raise EarlyGuessError(
            f"The checkpoint {path} is damaged. Delete it to start again."
        ) from None
    module.load_state_dict(groups.pop("model"))
    step = int(groups.pop("run")["step"])
    state = {int(index): values for index, values in groups.items()}
    optimiser.load_state_dict({**optimiser.state_dict(), "state": state})
    return step


def by_length(lengths: Sequence[int]) -> Iterator[Array]:
    """Batches of equal length, so that nothing is padded."""
    sizes = np.asarray(lengths)
    for length in np.unique(sizes):
        same = np.flatnonzero(sizes == length)
        count = max(_BATCH_TOKENS[device().type] // max(length, 1), 1)
        yield from (same[start : start + count] for start in range(0, len(same), count))


def pack_weights(weights: Mapping[str, torch.Tensor], *, quantise: bool = False) -> Parts:
    """With ``quantise``, each row of a matrix becomes bytes and one scale."""
    parts = Parts()
    for name, tensor in weights.items():
        array = tensor.detach().cpu().float().numpy()
        if quantise and array.ndim == 2:
            scale = np.abs(array).max(axis=1, keepdims=True).clip(1e-12) / 127
            parts.arrays[f"{name}:scale"], array = scale, np.rint(array / scale).astype(np.int8)
        parts.arrays[name] = array
    return parts


def unpack_module(build: Callable[[], nn.Module], parts: Parts) -> nn.Module:
    """Build a module only once its size is known to be that of the saved weights."""
    with torch.device("meta"):
        outline = build()
    if sum(buffer.numel() for buffer in outline.buffers()) > 10**7:
        raise ValueError("its model is too large")
    weights = {}
    for name, wanted in outline.state_dict().items():
        if f"{name}:scale" in parts.arrays:
            scale = parts.array(f"{name}:scale", np.float32, wanted.shape[0], 1)
            array = parts.array(name, np.int8, *wanted.shape) * scale
        else:
            array = parts.array(name, np.float32, *wanted.shape).copy()
        weights[name] = torch.from_numpy(array)
    with torch.random.fork_rng(devices=[]):
        module = build()
    module.load_state_dict(weights)
    return module.to(device()).eval()
