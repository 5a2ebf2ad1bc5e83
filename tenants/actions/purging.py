"""Emptying tables a batch at a time, for erasure and for retention limits."""

from collections import Counter
from collections.abc import Collection
from graphlib import TopologicalSorter
from typing import Any

from django.apps import apps
from django.db.models import Model, QuerySet

_ROWS_PER_BATCH = 1_000


def in_order(models: Collection[type[Model]]) -> list[type[Model]]:
    """Each before the tables that it points to, so that no delete cascades into a large one."""
    order: TopologicalSorter[type[Model]] = TopologicalSorter()
    for model in models:
        order.add(model)
        for field in model._meta.concrete_fields:
            target = field.related_model
            if isinstance(target, type) and target in models and target is not model:
                order.add(target, model)
    return list(order.static_order())


def delete_batch(rows: QuerySet[Any]) -> Counter[str]:
    """In the open transaction. It counts what went, by kind, so it is empty once all has."""
    batch = list(rows.values_list("pk", flat=True)[:_ROWS_PER_BATCH])
    return delete(rows.model._default_manager.filter(pk__in=batch)) if batch else Counter()


def delete(rows: QuerySet[Any]) -> Counter[str]:
    return Counter({_noun(label): count for label, count in rows.delete()[1].items()})


def _noun(label: str) -> str:
    return str(apps.get_model(label)._meta.verbose_name_plural).lower().replace(" ", "_")
