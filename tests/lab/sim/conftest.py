from helpers.local_ray import ray_address

__all__ = ["ray_address"]
