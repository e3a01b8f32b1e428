"""A batch as one matrix, of one of a few heights.

oneDNN compiles a kernel for every new shape of a bf16 or int8 product, which takes about as long
as the product itself. With few heights, its kernels are used again.
"""

from dataclasses import dataclass

from torch import Tensor
from torch.nn import functional as F

from anaphor.network.layers import Attend


def height(rows: int) -> int:
    """The next height, in steps that widen as the rows grow."""
    block = 4 if rows <= 16 else 16 if rows <= 256 else 32 if rows <= 1024 else 64
    return rows + -rows % block


def fill_up(rows: Tensor) -> Tensor:
    """Append rows of zeros up to the next `height`."""
    missing = height(len(rows)) - len(rows)
    return F.pad(rows, (0, 0) * (rows.dim() - 1) + (0, missing)) if missing else rows


@dataclass(frozen=True)
class Rows:
    size: int
    length: int

    def flat(self, x: Tensor) -> Tensor:
        """[size, length, ...] to [rows, ...]."""
        return fill_up(x.flatten(0, 1))

    def batch(self, x: Tensor) -> Tensor:
        """[rows, ...] to [size, length, ...]."""
        return x[: self.size * self.length].unflatten(0, (self.size, self.length))

    def around(self, attend: Attend) -> Attend:
        """Attention over a batch, for layers that see rows."""
        return lambda x: self.flat(attend(self.batch(x)))
