"""Where networks come from: the Hub or a folder, then the user's cache, then ONNX Runtime."""

import math
import os
import shutil
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import onnxruntime
from filelock import FileLock
from platformdirs import user_cache_path

from whichone.base.arrays import Floats
from whichone.base.errors import InputError, SetupError
from whichone.base.files import user_path
from whichone.models.idle import run_options

SHIPPED_WEIGHTS = Path(__file__).parent.parent / "weights"

_CPU = "CPUExecutionProvider"

Network = TypeVar("Network")


@dataclass(frozen=True)
class Checkpoint:
    """Files of a pretrained model, as its publisher keeps them on the Hugging Face Hub."""

    repository: str
    revision: str
    files: tuple[str, ...]


class Models:
    """Opens each network once, preparing it in the user's cache on first use.

    Args:
        weights: a folder whose files replace the shipped ones.
    """

    def __init__(
        self,
        *,
        device: str = "cpu",
        pretrained: str | Path | None = None,
        weights: str | Path | None = None,
    ) -> None:
        if os.environ.get("ORT_DISABLE_TELEMETRY") == "1":
            # The variable comes too late for a program that imported ONNX Runtime before whichone.
            onnxruntime.disable_telemetry_events()
        self._providers = _providers(device)
        self.int8 = self._providers == [_CPU]
        """Other providers lack the int8 kernels, and would hand that work back to the CPU."""
        self._threads = _thread_count()
        self._pretrained = _existing_folder(pretrained or os.environ.get("WHICHONE_PRETRAINED"), "pretrained")
        self._weights = _existing_folder(weights, "weights")
        self._networks: dict[Callable[..., Any], Any] = {}
        self._loading = threading.RLock()
        self.cache = user_path(os.environ.get("WHICHONE_CACHE") or user_cache_path("whichone"))

    @property
    def precision(self) -> str:
        """Of the pretrained networks' graphs."""
        return "int8" if self.int8 else "float"

    def get(self, load: Callable[["Models"], Network]) -> Network:
        """The one instance of a network class, such as `models.get(MiniLM)`."""
        with self._loading:
            if load not in self._networks:
                self._networks[load] = load(self)
            return self._networks[load]

    def check_weights(self) -> None:
        """Raises InputError if there is a `weights` folder, and it replaces no shipped file."""
        names = sorted(path.name for path in SHIPPED_WEIGHTS.iterdir())
        if self._weights and not any((self._weights / name).is_file() for name in names):
            raise InputError(
                f"weights: {self._weights} holds none of {', '.join(names)}; name the folder that `whichone train` "
                "wrote, and for the paper's model also choose the preset `paper`"
            )

    def trained_file(self, name: str) -> Path:
        """One of our own weight files; the user's `weights` folder need only hold those it replaces."""
        if self._weights and (self._weights / name).exists():
            return self._weights / name
        return SHIPPED_WEIGHTS / name

    def prepared(self, checkpoint: Checkpoint, name: str, prepare: Callable[[Path, Path], None]) -> Path:
        """The cache folder that `prepare(checkpoint_folder, out_folder)` filled. Change `name` when `prepare` changes.

        The folder appears whole or not at all, and a second process waits for the first.

        Raises SetupError if the checkpoint cannot be had, or the cache cannot be written.
        """
        folder = self.cache / f"{name}-{checkpoint.revision[:8]}"
        if folder.exists():
            return folder
        try:
            self.cache.mkdir(parents=True, exist_ok=True)
            with FileLock(self.cache / f"{folder.name}.lock"):
                if not folder.exists():
                    source = self.source(checkpoint)
                    print(f"Preparing {checkpoint.repository}, once, in {self.cache}", file=sys.stderr)
                    partial = self.cache / f"{folder.name}.partial"
                    shutil.rmtree(partial, ignore_errors=True)
                    partial.mkdir()
                    prepare(source, partial)
                    partial.rename(folder)
        except OSError as error:
            raise SetupError(
                f"cannot write the model cache {self.cache} ({error.strerror}); set WHICHONE_CACHE to another folder"
            ) from error
        return folder

    def source(self, checkpoint: Checkpoint) -> Path:
        """The folder with the publisher's own files, downloaded if need be.

        Raises SetupError if they cannot be had.
        """
        if self._pretrained:
            folder = self._pretrained / checkpoint.repository
            if missing := [name for name in checkpoint.files if not (folder / name).exists()]:
                raise SetupError(
                    f"{folder} lacks {', '.join(missing)}; copy them from {checkpoint.repository}, "
                    "or run `whichone fetch` once with a network connection"
                )
            return folder
        from huggingface_hub import hf_hub_download

        try:
            paths = [
                hf_hub_download(checkpoint.repository, name, revision=checkpoint.revision) for name in checkpoint.files
            ]
        except Exception as error:  # The Hub client passes on the errors of whichever HTTP library it uses.
            raise SetupError(
                f"{checkpoint.repository} is not in the cache and could not be downloaded "
                f"({type(error).__name__}: {_root_cause(error)}); run `whichone fetch` once with a network connection"
            ) from error
        return Path(paths[0]).parent

    def open(self, path: Path, *, on_cpu: bool = False, one_thread: bool = False) -> onnxruntime.InferenceSession:
        """A session for an ONNX file, on the chosen device unless it is `on_cpu`. With `one_thread`, see `run_split`.

        Raises SetupError if the file is damaged, or the device does not take it.
        """
        options, providers = onnxruntime.SessionOptions(), [_CPU] if on_cpu else self._providers
        options.log_severity_level = 3
        options.intra_op_num_threads = 1 if one_thread else self._threads
        # Several networks take turns on few cores: an idle one must not spin.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.add_session_config_entry("session.record_ep_graph_assignment_info", str(int(providers != [_CPU])))
        try:
            session = onnxruntime.InferenceSession(str(path), options, providers=providers)
        except Exception as error:  # ONNX Runtime's errors share no base class.
            raise SetupError(
                f"cannot load {path} ({type(error).__name__}); if it is in the cache, delete its folder and try again"
            ) from error
        if providers != [_CPU] and providers[0] not in _providers_at_work(session):
            raise SetupError(
                f"{providers[0]} did not take {path.name}, which would run on the CPU; check that its driver and "
                "libraries are installed (ONNX Runtime has printed any that it missed), or choose the device `cpu`"
            )
        session.disable_fallback()
        return session

    def run_split(self, session: onnxruntime.InferenceSession, name: str, batch: Floats, *, most: int) -> Floats:
        """The first output for a batch, in runs of `most` rows at most that share the processor's cores among them.

        For small inputs that is a third faster than letting the cores share each operation.
        """
        threads = min(self._threads or os.cpu_count() or 1, len(batch)) if self.int8 else 1
        parts = np.array_split(batch, min(threads * math.ceil(len(batch) / threads / most), len(batch)))
        options = run_options.get()
        with ThreadPoolExecutor(threads) as pool:
            return np.concatenate(list(pool.map(lambda part: session.run(None, {name: part}, options)[0], parts)))


def _root_cause(error: BaseException) -> str:
    """The Hub client's own message is the same for a full disk, a proxy and a certificate."""
    return _root_cause(error.__cause__) if error.__cause__ else f"{' '.join(str(error).split()):.200}"


def _providers_at_work(session: onnxruntime.InferenceSession) -> list[str]:
    """Before release 1.24, ONNX Runtime tells only which providers it could load."""
    if hasattr(session, "get_provider_graph_assignment_info"):
        return [part.ep_name for part in session.get_provider_graph_assignment_info()]
    return session.get_providers()


def _providers(device: str) -> list[str]:
    available = {
        provider.removesuffix("ExecutionProvider").lower(): provider
        for provider in onnxruntime.get_available_providers()
    }
    wanted = device.lower().removesuffix("executionprovider")
    if wanted not in available:
        raise InputError(
            f"device {device!r} is not in this build of ONNX Runtime; choose one of {', '.join(available)}, "
            "or install the build for it (onnxruntime-gpu for cuda)"
        )
    return list(dict.fromkeys([available[wanted], _CPU]))


def _thread_count() -> int:
    count = os.environ.get("WHICHONE_THREADS") or "0"
    if not count.isdecimal():
        raise InputError(f"WHICHONE_THREADS is {count!r}; set it to a whole number, or 0 for one thread a core")
    return int(count)


def _existing_folder(path: str | Path | None, option: str) -> Path | None:
    if not path:
        return None
    folder = user_path(path)
    if not folder.is_dir():
        raise InputError(f"{option}: {folder} is not a folder")
    return folder
