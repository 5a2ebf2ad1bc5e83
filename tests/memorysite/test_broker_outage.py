"""A broker that dies while a worker holds all the messages that it may."""

from kombu import Connection

from tests import stores


def test_a_full_worker_has_room_again_after_acknowledging_to_a_dead_broker(settings, tmp_path):
    with (
        stores.valkey(tmp_path / "valkey.log") as broker,
        Connection(broker.url, transport_options=settings.REDIS_TRANSPORT_OPTIONS) as connection,
    ):
        queue = connection.SimpleQueue("quick")
        queue.consumer.qos(prefetch_count=1)
        queue.put("wake up")
        message = queue.get(timeout=30)
        assert not queue.channel.qos.can_consume()
        broker.kill()
        message.ack()
        assert queue.channel.qos.can_consume()
        broker.start()
