"""Reading /metrics as Prometheus does."""

from django.test import Client
from prometheus_client.parser import text_string_to_metric_families

TOKEN = "a-token-for-the-tests"


def read_metrics(text):
    """A function from a sample's name and labels to its value."""
    samples = [each for family in text_string_to_metric_families(text) for each in family.samples]

    def value(name, **labels):
        named = (each for each in samples if each.name == f"memorysite_{name}")
        return sum(each.value for each in named if labels.items() <= each.labels.items())

    return value


def get_metrics(authorization=f"Bearer {TOKEN}"):
    return Client(HTTP_HOST="localhost").get("/metrics", headers={"Authorization": authorization})


def scrape():
    response = get_metrics()
    assert response.status_code == 200
    return read_metrics(response.text)
