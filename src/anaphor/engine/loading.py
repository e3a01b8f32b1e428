"""From a model's name to its engines."""

from functools import partial
from threading import Lock

from anaphor.engine.protocol import Engine
from anaphor.files import StrPath
from anaphor.model.catalogue import find_folder
from anaphor.model.directions import ANY, Direction


class Engines:
    """Translating and scoring may differ in precision, so each has one, made on first use."""

    def __init__(
        self,
        name: StrPath,
        precision: str = "auto",
        device: str = "auto",
        threads: int | None = None,
        wanted: Direction = ANY,
    ) -> None:
        folder = find_folder(name)  # a wrong name fails before the wait for PyTorch
        from anaphor.engine.pytorch.hardware import choose_device, set_threads
        from anaphor.engine.pytorch.precision import choose_precision
        from anaphor.network.folder import load_model

        set_threads(threads)
        self._device = choose_device(device)
        self._precision = choose_precision(precision, self._device)
        self._scoring_precision = choose_precision(precision, self._device, scoring=True)
        self._load = partial(load_model, folder.resolve() if folder else name, wanted)
        self._unused = [load_model(name, wanted)]  # an engine uses up the fp32 weights
        self._engines: dict[str, Engine] = {}
        self._lock = Lock()
        self.config = self._unused[0].config

    @property
    def translating(self) -> Engine:
        return self._engine(self._precision)

    @property
    def scoring(self) -> Engine:
        return self._engine(self._scoring_precision)

    def _engine(self, precision: str) -> Engine:
        from anaphor.engine.pytorch.engine import PyTorchEngine

        with self._lock:
            if precision not in self._engines:
                model = self._unused.pop() if self._unused else self._load()
                self._engines[precision] = PyTorchEngine(model, precision, self._device)
            return self._engines[precision]
