"""Subscriptions that suit themselves to their publishers."""

from collections.abc import Callable
from typing import Any

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

_PERIOD_S = 0.5


class MatchingSubscription:
    """Best effort hears every publisher but loses large images, and misses what was latched; so it is the fallback."""

    def __init__(
        self, node: Node, kind: type, topic: str, callback: Callable[[Any], None], *, latched_too: bool
    ) -> None:
        self._node, self._kind, self._callback, self._latched_too = node, kind, callback, latched_too
        self._topic = topic
        self._qos = self._best_qos()
        self._subscription = node.create_subscription(kind, topic, callback, self._qos)
        node.create_timer(_PERIOD_S, self._rematch)

    def _best_qos(self) -> QoSProfile:
        offers = [publisher.qos_profile for publisher in self._node.get_publishers_info_by_topic(self._topic)]
        reliable = {offer.reliability for offer in offers} == {ReliabilityPolicy.RELIABLE}
        latched = self._latched_too and {offer.durability for offer in offers} == {DurabilityPolicy.TRANSIENT_LOCAL}
        return QoSProfile(
            depth=5,
            reliability=ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT,
            durability=DurabilityPolicy.TRANSIENT_LOCAL if latched else DurabilityPolicy.VOLATILE,
        )

    def _rematch(self) -> None:
        qos = self._best_qos()
        if (qos.reliability, qos.durability) != (self._qos.reliability, self._qos.durability):
            old, self._qos = self._subscription, qos
            self._subscription = self._node.create_subscription(self._kind, self._topic, self._callback, qos)
            self._node.destroy_subscription(old)
