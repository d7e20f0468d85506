"""A real Ray cluster that stays on loopback."""

import os
import secrets
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

_ON_LOOPBACK = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}
_HEAD = """
import sys, ray
ray.init("local", num_cpus=2, num_gpus=0, include_dashboard=False, object_store_memory=2e8, _temp_dir=sys.argv[1])
print(ray.get_runtime_context().gcs_address, flush=True)
sys.stdin.read()
"""


@pytest.fixture(scope="session")
def ray_address(models):
    # Not tmp_path: Ray's socket paths must be short.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home, pytest.MonkeyPatch.context() as patch:
        for name, value in (_ON_LOOPBACK | {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex()}).items():
            patch.setenv(name, value)
        pytest.importorskip("ray")
        # Without this file Ray asks the clouds' metadata services where it is, even with usage statistics off.
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        with subprocess.Popen(
            [sys.executable, "-c", _HEAD, home],
            # The model cache would otherwise move with the home folder.
            env=os.environ | {"HOME": home, "WHICHONE_CACHE": str(models.cache)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as head:
            address = head.stdout.readline().strip()
            assert address.startswith("127.0.0.1:")
            yield address
