"""The two models that label text for the tables. Only this module needs PyTorch.

It imports nothing of tagger, and runs in an environment of its own on the files that `python -m recipe ask`
leaves in a folder:

    python recipe/teachers.py FOLDER [terms] [feelings]
"""

import json
import sys
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

TERM_MODEL = "sentence-transformers/all-mpnet-base-v2"
FEELING_MODEL = "FacebookAI/roberta-base"
_MOST_TOKENS = 48
_TOKENS_TO_READ, _TOKENS_TO_FIT, _USUAL_BATCH = 512, 640, 32
#: For each round of lessons, the learning rate and how many of the lower layers stay as they are.
_ROUNDS = (6e-5, 4), (4e-5, 6)
_HEAD_RATE, _WARM_UP = 1e-3, 0.06

torch: Any = import_module("torch")
transformers: Any = import_module("transformers")


def batches(model: str, texts: list[str], size: int) -> Iterator[tuple[NDArray[np.int64], Any]]:
    """Places and tokens of texts of one length, which need no padding."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(model)
    tokens = tokenizer(texts, truncation=True, max_length=_MOST_TOKENS)["input_ids"]
    lengths = np.array([*map(len, tokens)])
    for length in np.unique(lengths):
        rows = np.random.default_rng(0).permutation(np.flatnonzero(lengths == length))
        for batch in np.array_split(rows, -(-len(rows) * length // size)):
            yield batch, torch.tensor([tokens[n] for n in batch])


def encode(name: str, model: Any, texts: list[str]) -> NDArray[np.float32]:
    vectors = np.zeros((len(texts), model.config.hidden_size), np.float32)
    with torch.inference_mode():
        for rows, tokens in batches(name, texts, _TOKENS_TO_READ):
            vectors[rows] = model(tokens).last_hidden_state.float().mean(1).numpy()
    return vectors


def fit(model: Any, head: Any, texts: list[str], shares: list[list[float]], rate: float) -> None:
    """One pass over the lessons."""
    targets, free = torch.tensor(shares), [each for each in model.parameters() if each.requires_grad]
    groups = [{"params": free}, {"params": head.parameters(), "lr": _HEAD_RATE}]
    optimiser = torch.optim.AdamW(groups, lr=rate, fused=True)
    steps = list(batches(FEELING_MODEL, texts, _TOKENS_TO_FIT))
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (_WARM_UP * len(steps)), 1 - step / len(steps))
    )
    for step in np.random.default_rng(0).permutation(len(steps)):
        rows, tokens = steps[step]
        with torch.autocast("cpu", torch.bfloat16):
            vectors = model(tokens).last_hidden_state.mean(1)
        loss = torch.nn.functional.cross_entropy(head(vectors.float()), targets[rows], reduction="sum")
        (loss / _USUAL_BATCH).backward()
        torch.nn.utils.clip_grad_norm_(free, 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()


def terms(folder: Path) -> None:
    """terms.json → terms.npy, a vector for each."""
    model = transformers.AutoModel.from_pretrained(TERM_MODEL).to(torch.bfloat16).eval()
    vectors = encode(TERM_MODEL, model, json.loads((folder / "terms.json").read_text()))
    np.save(folder / "terms.npy", vectors.astype(np.float16))


def feelings(folder: Path) -> None:
    """lessons.json and texts.json → texts.npy, each text's share of each emotion and of none."""
    torch.manual_seed(0)
    # One pass needs no dropout. Word vectors stay as they are, so unseen words keep their neighbours.
    model = transformers.AutoModel.from_pretrained(FEELING_MODEL, add_pooling_layer=False).eval()
    model.embeddings.requires_grad_(False)
    rounds = json.loads((folder / "lessons.json").read_text())
    head = torch.nn.Linear(model.config.hidden_size, len(rounds[0][1][0]))
    for (texts, shares), (rate, frozen) in zip(rounds, _ROUNDS, strict=True):
        model.encoder.layer[:frozen].requires_grad_(False)
        fit(model, head, texts, shares, rate)
    # Eight-bit arithmetic reads nearly twice as fast.
    quantization = torch.ao.quantization
    model = quantization.quantize_dynamic(model, {torch.nn.Linear: quantization.per_channel_dynamic_qconfig})
    vectors = encode(FEELING_MODEL, model, json.loads((folder / "texts.json").read_text()))
    np.save(
        folder / "texts.npy", head(torch.from_numpy(vectors)).softmax(1).detach().numpy().astype(np.float16)
    )


if __name__ == "__main__":
    for job in (terms, feelings):
        if job.__name__ in sys.argv[2:] or not sys.argv[2:]:
            job(Path(sys.argv[1]))
