import numpy  # noqa: F401  (loads BLAS)
from threadpoolctl import threadpool_info, threadpool_limits

from whichone.models.blas import single_threaded_blas


def blas_threads():
    return [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]


def test_the_callers_setting_returns_when_the_last_user_leaves():
    first, second = single_threaded_blas(), single_threaded_blas()
    with threadpool_limits(2, user_api="blas"):
        before = blas_threads()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert 1 in blas_threads()
        second.__exit__(None, None, None)
        assert blas_threads() == before
