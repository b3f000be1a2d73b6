"""torch's global settings, which learners in one worker would otherwise leave for each other."""

import torch


def require_gpu() -> None:
    torch.ones(1, device="cuda").item()


def reset_torch(dtype: torch.dtype, seed: int) -> None:
    torch.set_default_tensor_type(torch.FloatTensor)  # GraN-DAG may have made it a GPU type.
    torch.set_default_dtype(dtype)
    torch.manual_seed(seed)
