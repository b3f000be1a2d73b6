"""The actor and the critic. A variable is a token whose features are its values in a batch of rows."""

import math

import torch
from torch import Tensor, nn

from tetradauto.learners.records import Settings

ROWS = 64
"""Of the table, that the encoder sees at a time, as in gCastle's RL."""
_HIDDEN = 16
"""Units in the decoder's one layer, as in gCastle's RL."""


def _normalised(norm: nn.BatchNorm1d, x: Tensor) -> Tensor:
    return norm(x.flatten(0, 1)).view_as(x)


class _Block(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.project = nn.Linear(width, 3 * width)
        self.feed = nn.Sequential(nn.Linear(width, 4 * width), nn.ReLU(), nn.Linear(4 * width, width))
        self.norms = nn.ModuleList(nn.BatchNorm1d(width, track_running_stats=False) for _ in range(2))

    def forward(self, x: Tensor) -> Tensor:
        query, key, value = self.project(x).relu().unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        attended = nn.functional.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2)
        x = _normalised(self.norms[0], x + attended)
        return _normalised(self.norms[1], x + self.feed(x))


class _SingleLayer(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.child, self.parent = nn.Linear(width, _HIDDEN, bias=False), nn.Linear(width, _HIDDEN, bias=False)
        self.out = nn.Linear(_HIDDEN, 1, bias=False)

    def hidden(self, x: Tensor) -> Tensor:
        return self.child(x)[:, :, None] + self.parent(x)[:, None]

    def forward(self, x: Tensor) -> Tensor:
        return self.out(self.hidden(x).tanh())[..., 0]


class _NeuralTensor(_SingleLayer):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__(width, heads)
        self.slices = nn.Linear(width, _HIDDEN * width, bias=False)

    def hidden(self, x: Tensor) -> Tensor:
        products = torch.einsum("bikw,bjw->bijk", self.slices(x).unflatten(-1, (_HIDDEN, -1)), x)
        return super().hidden(x) + products / math.sqrt(x.shape[-1])


class _Bilinear(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.form = nn.Linear(width, width, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        return self.form(x) @ x.transpose(1, 2) / x.shape[-1]


def _transformer(width: int, heads: int) -> nn.Module:
    return nn.Sequential(_Block(width, heads), _Bilinear(width, heads))


_DECODERS = {"single-layer": _SingleLayer, "tensor": _NeuralTensor, "bilinear": _Bilinear, "transformer": _transformer}


class Agent(nn.Module):
    def __init__(self, variables: int, settings: Settings) -> None:
        super().__init__()
        width, heads = settings["width"], settings["heads"]
        self.embed = nn.Linear(ROWS, width, bias=False)
        self.norm = nn.BatchNorm1d(width, track_running_stats=False)
        self.blocks = nn.Sequential(*(_Block(width, heads) for _ in range(settings["blocks"])))
        self.decoder = _DECODERS[settings["decoder"]](width, heads)
        self.critic = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, 1))
        for weight in (each for each in self.parameters() if each.dim() == 2):
            nn.init.xavier_uniform_(weight)
        # Standardised columns look alike, so without this the network cannot tell which variable a token is.
        self.identity = nn.Parameter(8 * torch.randn(variables, width)) if settings["identity"] else 0
        sparse = -math.log(max(1, variables / 2)) if settings["identity"] else 0.0
        self.register_buffer("offset", torch.full((variables, variables), sparse).fill_diagonal_(-1e4))

    def forward(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        """From [instance, variable, row] to logits as [instance, child, parent], and each instance's value."""
        encoded = self.blocks(_normalised(self.norm, self.embed(rows) + self.identity))
        return self.decoder(encoded) + self.offset, self.critic(encoded.mean(dim=1))[:, 0]
